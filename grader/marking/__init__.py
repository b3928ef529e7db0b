"""Turns a submission into a Result. Engine.grade serves grade-one, batch and the service."""

from grader.marking.engine import Engine
from grader.marking.results import unreadable

__all__ = ["Engine", "unreadable"]
