"""What a cell prints and displays, kept within bounds until the cell ends."""

import io
import json
from typing import Any

MAX_CHARACTERS = 50_000
MAX_DISPLAYS = 20
MAX_DISPLAY_BYTES = 1_000_000
MAX_ERRORS = 20
CUT_NOTICE = "\n[More output was left out: a cell may show 50,000 characters and 20 displays.]\n"


class Outputs:
    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._messages: list[tuple[str, dict[str, Any]]] = []
        self._characters = self._displays = self._display_bytes = self._errors = 0
        self._cut = False

    @property
    def has_room_to_display(self) -> bool:
        return self._displays < MAX_DISPLAYS and self._display_bytes < MAX_DISPLAY_BYTES

    def write(self, stream: str, text: str) -> None:
        kept = text[: max(MAX_CHARACTERS - self._characters, 0)]
        self._cut |= len(kept) < len(text)
        if not kept:
            return
        self._characters += len(kept)
        for kind, content in self._messages[-2:]:
            if kind == "stream" and content["name"] == stream:
                content["text"] += kept
                return
        self._messages.append(("stream", {"name": stream, "text": kept}))

    def display(self, data: dict[str, Any], kind: str = "display_data") -> None:
        data = {mime: value for mime, value in data.items() if isinstance(value, str)}
        size = len(json.dumps(data))
        if not self.has_room_to_display or size > MAX_DISPLAY_BYTES:
            self._cut = True
            return
        self._displays += 1
        self._display_bytes += size
        count = {"execution_count": None} if kind == "execute_result" else {}
        self._messages.append((kind, {"data": data, "metadata": {}, **count}))

    def error(self, content: dict[str, Any]) -> None:
        self._errors += 1
        if self._errors <= MAX_ERRORS:
            self._messages.append(("error", content))

    def take(self) -> list[tuple[str, dict[str, Any]]]:
        notice = [("stream", {"name": "stdout", "text": CUT_NOTICE})] if self._cut else []
        messages = [*self._messages, *notice]
        self._reset()
        return messages


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name = name
        self._outputs = outputs

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outputs.write(self.name, text)
        return len(text)

    def close(self) -> None:
        """Stays open, since later cells print here too."""
