"""Turns a submission into a Result. Engine.grade serves the command line, batches and the service."""

from grader.marking.engine import Engine
from grader.marking.results import unreadable

__all__ = ["Engine", "unreadable"]
