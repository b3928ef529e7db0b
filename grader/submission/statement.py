"""What the grader knows of a top-level statement, in any language."""

from dataclasses import dataclass

_MAX_REPAIR_CHARACTERS = 4_000_000
_MAX_REPAIRS = 100


@dataclass(frozen=True)
class Statement:
    lines: range
    # "import", "definition", "assignment", "action", or "broken" where it does not parse.
    kind: str
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    modules: tuple[str, ...] = ()
    is_stub: bool = False
    arguments: int = 0
    # The lines of a definition's code, without its heading and its docstring.
    body: range = range(0)
    # R only: Python's signatures need its syntax tree, for the methods of a class.
    parameters: str = ""

    @property
    def defines(self) -> bool:
        return self.kind in ("import", "definition")


def repairs_allowed(source: str) -> int:
    """Each syntax error costs another pass over the text."""
    return min(_MAX_REPAIRS, 2 + _MAX_REPAIR_CHARACTERS // (len(source) + 1))
