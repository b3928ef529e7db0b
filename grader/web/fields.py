"""Types for what arrives in paths and forms, bounded so that any database can hold them."""

from typing import Annotated

from fastapi import Path
from pydantic import AfterValidator, StringConstraints


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it has a character that cannot be shown")
    return text


Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(_printable),
]
RowId = Annotated[int, Path(ge=1, lt=2**31)]
