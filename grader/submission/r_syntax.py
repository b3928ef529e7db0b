"""R's top-level statements, found from its tokens, so that reading a notebook needs no R."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from grader.submission.statement import Statement, repairs_allowed

DEFINITION = re.compile(r"^([\w.]+) *(?:<<?-|=) *function\b", re.MULTILINE)

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+|\#.*)
      | (?P<end>[\n;])
      | (?P<text>[rR](?P<quote>["'])(?P<dashes>-*+)(?s:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote)
          | "(?:[^"\\]|\\(?s:.))*+" | '(?:[^'\\]|\\(?s:.))*+')
      | (?P<number>0[xX][\da-fA-F.]+(?:[pP][-+]?\d+)?[Li]?
          | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[Li]?)
      | (?P<heading>(?:function|if|for|while)(?![\w.])|\\)
      | (?P<prefix>repeat(?![\w.])|!(?!=))
      | (?P<infix>(?:else|in)(?![\w.])|%[^%\n]*%|<<?-|->>?|[<>=!:]=|\|>|&&|\|\||:{1,3}|\*\*
          | [*/^<>=&|$@])
      | (?P<sign>[-+~?])
      | (?P<name>(?![rR]["'])[\w.]+|`(?:[^`\\]|\\.)*+`)
      | (?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<comma>,) | (?P<stray>.)""",
    re.VERBOSE,
)
_STARTS_STATEMENT = re.compile(r"\n(?=(?!else\b)[^\s#)\]{}])")
_CLOSERS = {"(": ")", "call": ")", "heading": ")", "[": "]", "{": "}"}
_ARROWS = ("<-", "<<-")
_LOADERS = ("library", "require", "source")
_QUIETERS = ("suppressMessages", "suppressWarnings", "suppressPackageStartupMessages")
_STUB = ["stop", "(", "Not implemented", ")"]


class _Token(NamedTuple):
    kind: str
    # Without its quotes, as R reads the name in `f` <- 1 or in library("stats").
    text: str
    start: int
    depth: int


class _Broken(Exception):
    def __init__(self, start: int, noticed: int) -> None:
        self.start, self.noticed = start, noticed


def statements(source: str) -> list[Statement]:
    starts = [0, *(match.end() for match in re.finditer("\n", source))]
    found, position = [], 0
    for _ in range(repairs_allowed(source)):
        try:
            for tokens, end in _split(source, position):
                found.append(_describe(tokens, end, starts))
            return found
        except _Broken as error:
            following = _STARTS_STATEMENT.search(source, error.noticed)
            position = following.end() if following else len(source)
            found.append(Statement(_lines(starts, error.start, position), "broken"))
    return [Statement(range(1, len(starts) + 1), "broken")]


def _lines(starts: list[int], start: int, end: int) -> range:
    return range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1)


def _split(source: str, position: int) -> Iterator[tuple[list[_Token], int]]:
    """Each statement's tokens and its end. It ends where a line does, if nothing more is due."""
    tokens: list[_Token] = []
    brackets: list[str] = []
    complete, end = False, position
    for match in _TOKEN.finditer(source + "\n", position):
        kind, text = match.lastgroup or "", match[0]
        inside = brackets[-1] if brackets else "{"
        if kind == "space" or (text == "\n" and (inside != "{" or not complete)):
            continue
        if not _may_follow(kind, text, tokens, brackets, complete):
            raise _Broken(tokens[0].start if tokens else match.start(), match.start())
        if kind == "end":
            if tokens and not brackets:
                yield tokens, end
                tokens = []
            complete = False
            continue
        closed = brackets.pop() if kind == "close" else ""
        quoted = kind == "text" or text[0] == "`"
        tokens.append(_Token(kind, text[1:-1] if quoted else text, match.start(), len(brackets)))
        if text == "(" and len(tokens) > 1 and tokens[-2].kind == "heading":
            brackets.append("heading")
        elif kind == "open":
            brackets.append("call" if text == "(" and complete else text)
        complete = kind in ("name", "number", "text", "close") and closed != "heading"
        end = match.end()
    if tokens:
        raise _Broken(tokens[0].start, tokens[0].start)


def _may_follow(
    kind: str, text: str, tokens: list[_Token], brackets: list[str], complete: bool
) -> bool:
    inside = brackets[-1] if brackets else ""
    last = tokens[-1] if tokens else _Token("end", "", 0, 0)
    if last.kind == "heading":
        return text == "("
    # An argument may be left out, as in x[, 1] and switch(a, b = , c = 1).
    listing = inside in ("call", "[", "heading")
    gap = listing and (last.kind in ("open", "comma") or last.text == "=")
    between_statements = inside == "{" and last.kind in ("open", "close", "name", "number", "text")
    match kind:
        case "close":
            return _CLOSERS.get(inside) == text and (complete or gap or between_statements)
        case "comma":
            return listing and (complete or gap)
        case "end":
            return inside in ("", "{") and (complete or between_statements)
        case "infix" if text == "else":
            follows_if = any(token.text == "if" for token in reversed(tokens))
            return follows_if and (complete or between_statements)
        case "infix":
            return complete
        case "open" if text == "[":
            return complete or (last.kind, last.text) == ("open", "[")
        case "open" | "sign" if text != "{":
            return True
    return kind != "stray" and not complete


def _describe(tokens: list[_Token], end: int, starts: list[int]) -> Statement:
    lines = _lines(starts, tokens[0].start, end)
    words = [token.text for token in tokens]
    modules = tuple(a.text for a, b in pairwise(tokens) if b.text in ("::", ":::"))
    if words[1:3] in ([arrow, word] for arrow in (*_ARROWS, "=") for word in ("function", "\\")):
        return _definition(tokens, lines, modules, starts)
    call = [word for word in words if word not in ("(", "{", *_QUIETERS)]
    if len(call) > 2 and call[0] in _LOADERS and words[1] == "(":
        return Statement(lines, "import", modules=_attached(call))
    assigning = [
        number
        for number, token in enumerate(tokens)
        if token.kind == "infix"
        and (token.text in (*_ARROWS, "->", "->>") or (token.text == "=" and not token.depth))
    ]
    targets = {number + (1 if words[number][0] == "-" else -1) for number in assigning}
    bound = {n for n in targets if tokens[n].kind == "name" and words[n - 1] not in ("$", "@")}
    uses = {token.text for n, token in enumerate(tokens) if token.kind == "name" and n not in bound}
    assigns = tokens[0].kind != "heading" and any(not tokens[n].depth for n in assigning)
    binds = frozenset(words[number] for number in bound)
    kind = "assignment" if assigns else "action"
    return Statement(lines, kind, binds, frozenset(uses), modules, words == _STUB)


def _attached(words: list[str]) -> tuple[str, ...]:
    """The packages that must be there. require() goes on without its own."""
    threes = zip(words, words[1:], words[2:], strict=False)
    named = [name for word, name, after in threes if word == "library" and after in (")", ",")]
    return () if "character.only" in words else tuple(named)


def _definition(
    tokens: list[_Token], lines: range, modules: tuple[str, ...], starts: list[int]
) -> Statement:
    closing = next(number for number in range(4, len(tokens)) if not tokens[number].depth)
    name, body = tokens[0].text, tokens[closing + 1 :]
    parameters: list[list[str]] = [[]]
    for token in tokens[4:closing]:
        if token.kind == "comma" and token.depth == 1:
            parameters.append([])
        else:
            parameters[-1].append(token.text)
    code = body[1:-1] if body[0].text == "{" else body
    return Statement(
        lines,
        "definition",
        frozenset([name]),
        modules=modules,
        is_stub=[token.text for token in code] == _STUB,
        arguments=sum(len(words) == 1 and words != ["..."] for words in parameters),
        body=range(bisect_right(starts, (code or body)[0].start), lines.stop),
        parameters=", ".join("".join(words) for words in parameters),
    )
