"""Types for what arrives in paths and forms, bounded so that any database can hold them."""

import re
from typing import Annotated

from fastapi import Path
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from grader.submission.files import plain


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise ValueError("it has a character that cannot be shown")
    return text


def _paragraphs(text: str) -> str:
    return plain(text).replace("\r\n", "\n")


Words = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=500), AfterValidator(_printable)
]
# A browser sends two characters for each line break that its own limit counted as one.
Paragraphs = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=10_000), AfterValidator(_paragraphs)
]
Count = Annotated[int, Field(ge=0, lt=2**31)]
# None for an empty box.
Number = Annotated[
    Annotated[float, Field(ge=-1e6, le=1e6)] | None,
    BeforeValidator(lambda typed: None if typed == "" else typed),
]
Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(_printable),
]
RowId = Annotated[int, Path(ge=1, lt=2**31)]
