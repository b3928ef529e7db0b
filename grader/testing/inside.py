"""Looks at what stays inside a sandbox. The functions marked `_inside` run there, not here."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from grader.runtime.remote import Handle, Line, Remote
from grader.testing.values import Failure


@dataclass(frozen=True)
class Estimator:
    params: dict[str, Any]
    handle: Handle


@dataclass(frozen=True)
class Fit:
    params: dict[str, Any]
    X: Any
    y: Any
    sample_weight: Any
    # A copy of the estimator, as that call left it, and of the library's own class.
    handle: Handle


def line_of(owner: Remote | Handle) -> Line:
    return owner._channel if isinstance(owner, Handle) else owner._open_line()


@cache
def _source(function: Callable[..., Any]) -> str:
    return textwrap.dedent(inspect.getsource(function))


def run_inside(owner: Remote | Handle, function: Callable[..., Any], *arguments: Any) -> Any:
    return line_of(owner).request("run", _source(function), function.__name__, arguments)


def keep(function: Any, *arguments: Any, **keywords: Any) -> Handle:
    if not isinstance(function, Handle):
        raise Failure("A name that should be a function holds something else.")
    return function._call("keep", arguments, keywords)


def build(owner: Remote, name: str, *arguments: Any, **keywords: Any) -> Handle:
    return line_of(owner).request("build", name, arguments, keywords)


def estimators(model: Any, class_name: str) -> list[Estimator]:
    if not isinstance(model, Handle):
        raise TypeError("estimators() needs a handle: call the student's function with keep()")
    return [Estimator(*pair) for pair in run_inside(model, _estimators_inside, model, class_name)]


def _estimators_inside(model: Any, class_name: str) -> list[Any]:
    import gc
    import inspect
    import pkgutil
    import types

    import numpy as np

    kind = pkgutil.resolve_name(class_name)
    found, seen, waiting = [], {id(model)}, [model]
    for item in waiting:
        if isinstance(item, kind):
            if any(name.endswith("_") for name in vars(item)):
                # A student's subclass may list other parameters than the library's.
                names = inspect.signature(kind).parameters.keys() & vars(item).keys()
                params = {name: getattr(item, name) for name in names}
                found.append((params | item.get_params(deep=False), item))
            continue
        if isinstance(item, type | types.ModuleType | types.FrameType):
            continue
        if isinstance(item, types.FunctionType):
            held = [item.__closure__, item.__defaults__, item.__kwdefaults__, vars(item)]
        elif isinstance(item, np.ndarray):
            held = list(item.flat) if item.dtype.hasobject else []
        else:
            # Lists come back from get_referents last item first.
            held = list(item) if isinstance(item, list | tuple) else []
            held += gc.get_referents(item)
        for part in held:
            if id(part) not in seen:
                seen.add(id(part))
                waiting.append(part)
    return found


def record_fits(owner: Remote, class_name: str) -> Callable[[], list[Fit]]:
    read_log = run_inside(owner, _record_fits_inside, class_name)
    return lambda: [Fit(*entry) for entry in read_log()]


def _record_fits_inside(class_name: str) -> Any:
    import copy
    import functools
    import pkgutil

    import numpy as np

    kind = pkgutil.resolve_name(class_name)
    original, log = kind.fit, []
    package = kind.__module__.partition(".")[0]

    @functools.wraps(original)
    def fit(self: Any, X: Any, y: Any = None, *rest: Any, **keywords: Any) -> Any:
        fitted = original(self, X, y, *rest, **keywords)
        weights = rest[0] if rest else keywords.get("sample_weight")
        copies = [None if value is None else np.array(value) for value in (X, y, weights)]
        # A student's subclass may rename the parameters, or prepare the data before passing it on.
        plain = copy.copy(self)
        plain.__class__ = next(c for c in type(self).__mro__ if c.__module__.startswith(package))
        log.append((plain.get_params(deep=False), *copies, plain))
        return fitted

    kind.fit = fit
    return lambda: log
