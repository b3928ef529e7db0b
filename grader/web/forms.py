"""The marking pages' forms."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from grader.service.errors import Invalid
from grader.service.rubrics import MAX_ITEMS, Choice, Item
from grader.web.fields import Count, Number, Paragraphs, Words

_ROWS = Field(max_length=2 * MAX_ITEMS)


class MarkForm(BaseModel):
    revision: Count
    # The revision of another marker's mark, once this marker has seen it and means to replace it.
    replacing: Count = 0
    item: Annotated[list[Count], _ROWS] = []
    extra: Number = None
    comment: Paragraphs = ""
    new_text: Words = ""
    new_marks: Number = None
    then: Literal["unmarked", "previous", "next", "stay"] = "stay"

    def choice(self) -> Choice:
        return Choice(tuple(self.item), self.extra, self.comment)

    def new_item(self) -> Item | None:
        if not self.new_text and self.new_marks is None:
            return None
        if self.new_marks is None:
            raise Invalid("Say what the new item is worth, even if that is 0.")
        return Item(0, self.new_text, self.new_marks)


class RubricForm(BaseModel):
    """A row for each item. `alone` and `remove` hold the positions of the rows that are ticked."""

    revision: Count
    number: Annotated[list[Count], _ROWS] = []
    text: Annotated[list[Words], _ROWS] = []
    marks: Annotated[list[Number], _ROWS] = []
    alone: Annotated[list[Count], _ROWS] = []
    remove: Annotated[list[Count], _ROWS] = []

    @model_validator(mode="after")
    def _whole_rows(self) -> Self:
        if not len(self.number) == len(self.text) == len(self.marks):
            raise ValueError("each item needs a number, a text and marks")
        return self

    def rows(self) -> list[Item]:
        """As they were typed, less the spare rows that were left empty."""
        typed = enumerate(zip(self.number, self.text, self.marks, strict=True))
        return [
            Item(number, text, marks or 0, at in self.alone, at in self.remove)
            for at, (number, text, marks) in typed
            if number or text or marks is not None
        ]

    def items(self) -> list[Item]:
        for at, (text, marks) in enumerate(zip(self.text, self.marks, strict=True)):
            if text and marks is None and at not in self.remove:
                raise Invalid(f'Say what "{text}" is worth, even if that is 0.')
        return [item for item in self.rows() if not item.removed]
