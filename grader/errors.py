"""Errors whose text is written for the person who will read it."""


class GraderError(Exception):
    """Shown as a plain message, with no traceback."""


class UsageError(GraderError):
    """A command was called wrongly."""


class Unreadable(GraderError):
    """A submission cannot be graded. The text is safe to show to its student."""


class CourseError(GraderError):
    """A mistake in an assignment's own files."""


class SetupError(GraderError):
    """This machine cannot grade the assignment."""


class Fault(GraderError):
    """The grader itself failed. It is tried again, and never becomes a student's zero."""
