"""Why the service turns a request down. Each text is safe for whoever asked."""

from grader.errors import GraderError


class Invalid(GraderError):
    """What was sent cannot be used."""


class NotFound(GraderError):
    """It does not exist, or is somebody else's."""


class NotAllowed(GraderError):
    """The role or the assignment's policy forbids it."""


class NotSignedIn(GraderError):
    pass


class TooMany(GraderError):
    """A limit on the queue or on the rate of uploads."""


class Unavailable(GraderError):
    """It may work later."""


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full, so nothing was stored. Tell the course staff, and try "
            "again later."
        )
