"""Compiles a twin of the student's code, in which each call first shows what it is about to call.

    f(x)    becomes    CALLED("site7", f)(HANDED("site7", x)) if site7 else f(x)

The call is still made from the student's own frame and line. `site7` is a built-in that counts down
the looks left to this call. At zero the call runs as written, so a tight loop keeps its speed.
"""

import ast
import builtins
import itertools
import warnings
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

# Names of this form are not mangled in a class.
_CALLED, _HANDED, _SITE = "__grader_called__", "__grader_handed__", "__grader_site{}__"
_LOOKS = 1000
# Each call around a conditional one doubles its code.
_MOST_NODES_DOUBLED = 1000

_SCOPES = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_NOT_CODE = (*_SCOPES, ast.UnaryOp, ast.Compare, ast.Starred)
_KEPT_AS_TEXT = ("annotation", "returns")
_MODES = {ast.Module: "exec", ast.Interactive: "single", ast.Expression: "eval"}

Hook = Callable[[str, Any], Any]


class CallSites:
    def __init__(self) -> None:
        self.looks_left: dict[str, Any] = {}
        # An eval that is given its own globals may not find the hooks in them.
        self.with_one_argument: set[str] = set()
        self._scopes = self._branches = 0

    def connect(self, called: Hook, handed: Hook) -> None:
        vars(builtins).update(self.looks_left | {_CALLED: called, _HANDED: handed})
        self.looks_left = vars(builtins)

    def compile(self, tree: Any, filename: str, flags: int = 0) -> CodeType:
        return compile_quietly(self._watched(tree), filename, flags)

    def _watched(self, node: Any) -> Any:
        """A changed copy, since the original is still needed."""
        if isinstance(node, list):
            return [self._watched(each) for each in node]
        if not getattr(node, "_fields", ()) or type(node) in (ast.Name, ast.Constant):
            return node
        sites, scopes, branches = len(self.looks_left), self._scopes, self._branches
        fields = {
            name: value if name in _KEPT_AS_TEXT else self._watched(value)
            for name, value in ast.iter_fields(node)
        }
        self._scopes += type(node) in _SCOPES
        self._branches += type(node) in (ast.IfExp, ast.BoolOp)
        if "decorator_list" in fields:
            decorators = fields["decorator_list"]
            fields["decorator_list"] = [_shown(_CALLED, self._site(), d, d) for d in decorators]
        if type(node) is not ast.Call:
            return node if sites == len(self.looks_left) else _rebuilt(node, fields)
        site, call = self._site(), _rebuilt(node, fields)
        watched = self._watched_call(site, call)
        # A function's code must occur once, to be paired with its twin.
        if self._scopes > scopes:
            return watched
        # A branch may first be taken after the looks have run out, so its calls keep their own.
        if self._branches > branches:
            if next(itertools.islice(ast.walk(call), _MOST_NODES_DOUBLED, None), None):
                return watched
            node = call
        place = _place_of(watched)
        return ast.IfExp(ast.Name(site, ast.Load(), **place), watched, node, **place)

    def _site(self) -> str:
        site = _SITE.format(len(self.looks_left))
        self.looks_left[site] = _LOOKS
        return site

    def _watched_call(self, site: str, call: ast.Call) -> ast.Call:
        if len(call.args) + len(call.keywords) == 1:
            self.with_one_argument.add(site)
        place = _place_of(call)
        if isinstance(call.func, ast.Attribute) and call.func.end_lineno != call.lineno:
            # Python gives the line of the method's name, in a chain of several lines.
            place |= {"lineno": call.func.end_lineno, "col_offset": 0}
        watched = ast.Call(call.func, [], [], **place)
        watched.func = _shown(_CALLED, site, call.func, watched)
        watched.args = [_shown(_HANDED, site, each, watched) for each in call.args]
        watched.keywords = [
            ast.keyword(each.arg, _shown(_HANDED, site, each.value, watched), **_place_of(each))
            for each in call.keywords
        ]
        return watched


def _rebuilt(node: ast.AST, fields: dict[str, Any]) -> Any:
    rebuilt = type(node).__new__(type(node))
    vars(rebuilt).update(vars(node) | fields)
    return rebuilt


def _place_of(node: ast.AST) -> dict[str, Any]:
    return {name: getattr(node, name) for name in node._attributes}


def _shown(hook: str, site: str, value: ast.expr, at: ast.expr) -> ast.expr:
    is_number = isinstance(value, ast.Constant) and not isinstance(value.value, str)
    if is_number or isinstance(value, _NOT_CODE):
        return value
    place = _place_of(at)
    arguments = [ast.Constant(site, **place), value]
    return ast.Call(ast.Name(hook, ast.Load(), **place), arguments, [], **place)


def compile_quietly(tree: Any, filename: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(tree, filename, _MODES[type(tree)], flags, dont_inherit=True)


def inner_code(code: CodeType) -> Iterator[CodeType]:
    """That of every function and class in it."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from inner_code(constant)
