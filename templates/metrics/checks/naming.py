"""Finds an answer that is right but goes by another name than the worksheet's."""

from grader.testing import variables


def named_or_found(student, name, class_name, fits):
    """The variable `name`. Only if there is none, the last one of that class which `fits`."""
    if not hasattr(student, name):
        for value in reversed(variables(student, class_name).values()):
            if fits(value):
                return value
    return student[name]
