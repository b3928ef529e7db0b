"""The decorator that ties a test to its question."""

from collections.abc import Sequence

import pytest


def marks(
    question: str,
    marks: float,
    *,
    part: str = "",
    functions: Sequence[str] | None = None,
    builds_on: Sequence[str] = (),
    requires: Sequence[str] = (),
    forbid: Sequence[str] = (),
    after: str = "",
) -> pytest.MarkDecorator:
    return pytest.mark.marks(
        id=f"{question}{part}",
        question=question,
        marks=marks,
        functions=functions,
        builds_on=builds_on,
        requires=requires,
        forbid=forbid,
        after=after,
    )
