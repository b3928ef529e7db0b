"""Turns a submission into a Result. Engine.grade serves grade-one, batch and the service."""

from grader.marking.engine import Engine
from grader.marking.results import faulty, unreadable

__all__ = ["Engine", "faulty", "unreadable"]
