"""Turns a student's code, Markdown and outputs into HTML that runs nothing and fetches nothing."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import nh3
import pygments
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.lexers.r import SLexer

# Longer text is shown plain, so that no cell can make a page slow.
MAX_STYLED = 20_000
MAX_STYLED_LINE = 1_000
MAX_HTML = 200_000
MAX_TAGS = 10_000
MAX_REOPENED_TAGS = 300_000
MAX_SHOWN = 200_000

_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "columnalign", "notation", "movablelimits"),
}
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_PASTED_IMAGE = re.compile(r"data:image/\w+;base64,[\w+/=]{100,}")
_MACRO = re.compile(r"\\(newcommand|newenvironment|def)(?![A-Za-z])")
# An HTML parser reopens each of these, if it was left open, in every later paragraph.
_REOPENED = re.compile(r"<(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]", re.I)
_LEXERS = {"python": PythonLexer(stripnl=False), "r": SLexer(stripnl=False)}
_FORMATTER = HtmlFormatter(nowrap=True)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def highlight(source: str, language: str = "python") -> Markup:
    """Code as numbered lines, for the inside of <pre class="code">."""
    if len(source) > MAX_STYLED or max(map(len, source.split("\n"))) > MAX_STYLED_LINE:
        return escape(_shortened(source))
    return _highlighted(source, language)


def markdown(source: str) -> Markup:
    if len(source) <= MAX_STYLED:
        return _remembered_markdown(source)
    too_long = len(_PASTED_IMAGE.sub("", source)) > MAX_STYLED
    return _plain(source) if too_long else _rendered_markdown(source)


def output(item: Mapping[str, Any]) -> Markup:
    """One nbformat output. Student code wrote it, so any field can hold anything."""
    if item.get("output_type") == "stream":
        return _plain(_text(item.get("text")))
    if item.get("output_type") == "error":
        summary = f"{_text(item.get('ename'))}: {_text(item.get('evalue'))}"
        return _plain(_text(item.get("traceback"), "\n") or summary, "output error")
    data = item.get("data")
    forms = {kind: _text(form) for kind, form in data.items()} if isinstance(data, dict) else {}
    if svg := forms.get("image/svg+xml"):
        # A browser runs no script and fetches nothing for an SVG in an <img>.
        forms["image/svg+xml"] = base64.b64encode(svg.encode(errors="replace")).decode()
    for kind in _PICTURES:
        if image := forms.get(kind):
            tag = Markup('<img class="plot" alt="A figure drawn by this cell" src="data:{}">')
            return tag.format(f"{kind};base64,{image}")
    shown = Markup('<div class="output prose">{}</div>')
    if 0 < len(html := forms.get("text/html", "")) <= MAX_HTML and not _is_intricate(html):
        return shown.format(_cleaned(html))
    if prose := forms.get("text/markdown") or forms.get("text/latex"):
        return shown.format(markdown(prose))
    return _plain(forms.get("text/plain", ""))


def is_picture(item: Mapping[str, Any]) -> bool:
    data = item.get("data")
    return isinstance(data, dict) and any(data.get(kind) for kind in _PICTURES)


def _text(value: object, joiner: str = "") -> str:
    if isinstance(value, list):
        return joiner.join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""


def _shortened(text: str) -> str:
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:MAX_SHOWN]}\n… and {len(text) - MAX_SHOWN:,} more characters"


def _plain(text: str, style: str = "output") -> Markup:
    text = _TERMINAL_CODES.sub("", _shortened(text))
    return Markup('<pre class="{}">{}</pre>').format(style, text) if text else Markup()


@lru_cache(maxsize=128)
def _highlighted(source: str, language: str) -> Markup:
    html = pygments.highlight(source.rstrip(), _LEXERS[language], _FORMATTER)
    lines = html.removesuffix("\n").split("\n")
    return Markup("".join(f'<span class="line">{line}\n</span>' for line in lines))


def _rendered_markdown(source: str) -> Markup:
    html = _markdown_parser().render(source)
    return _plain(source) if _is_intricate(html) else _cleaned(html)


# Most of a class's Markdown is the template's.
_remembered_markdown = lru_cache(maxsize=128)(_rendered_markdown)


@cache
def _markdown_parser() -> MarkdownIt:
    # A reference, like a LaTeX macro, can make a few characters expand without bound.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference")
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_math)
    parser.use(amsmath_plugin, renderer=lambda latex: _math(latex, {"display_mode": True}))
    # Its first use compiles the rules, which two threads must not do at once.
    parser.render("*ready*")
    return parser


def _math(latex: str, options: Mapping[str, Any]) -> str:
    if not _MACRO.search(latex):
        # The converter's errors for bad LaTeX share no base class.
        with suppress(Exception):
            return convert(latex, display="block" if options["display_mode"] else "inline")
    return f"<code>{escape(latex)}</code>"


def _is_intricate(html: str) -> bool:
    tags = html.count("<")
    return tags > MAX_TAGS or tags * len(_REOPENED.findall(html)) > MAX_REOPENED_TAGS


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _INLINE_IMAGE.match(value) else None
    if name == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav"} | _MATH_TAGS,
        attributes={
            "a": {"href"},
            "img": {"src"},
            "ol": {"start"},
            **dict.fromkeys(("td", "th"), {"colspan", "rowspan"}),
            **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        },
        # It is also what shows in place of a picture that would have to be fetched.
        set_tag_attribute_values={"img": {"alt": "A picture of the student's"}},
        attribute_filter=_attribute,
        url_schemes={"http", "https", "data"},
    )


def _cleaned(html: str) -> Markup:
    return Markup(_cleaner().clean(html.encode(errors="replace").decode()))
