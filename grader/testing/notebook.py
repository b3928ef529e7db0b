"""What a notebook's cells left behind. The functions marked `_inside` run in the sandbox."""

from typing import Any

from grader.runtime.remote import Handle, Remote
from grader.submission import source
from grader.submission.opening import PRELUDE_MODULE
from grader.testing.inside import line_of, run_inside
from grader.testing.values import Failure


def variables(owner: Remote, class_name: str) -> dict[str, Any]:
    return run_inside(owner, _variables_inside, class_name)


def _variables_inside(class_name: str) -> dict[str, Any]:
    import pkgutil
    import sys

    kind = pkgutil.resolve_name(class_name)
    everything = vars(sys.modules["__main__"]).items()
    return {name: value for name, value in everything if name[0] != "_" and isinstance(value, kind)}


def printed(owner: Remote) -> str:
    """What the cells printed or displayed as text, in the grader's own run of them."""
    texts = []
    for cell in line_of(owner)._run.report.cells.values():
        for output in cell.outputs:
            shown = output.get("data", {})
            texts += [f"\n{text}\n" for kind, text in shown.items() if kind.startswith("text/")]
            texts += [output.get("text", "")]
    return "".join(texts)


def prelude(owner: Remote) -> Handle:
    return run_inside(owner, _module_inside, PRELUDE_MODULE)


def _module_inside(name: str) -> Any:
    import sys

    return sys.modules[name]


def read_file(owner: Remote, path: str) -> bytes:
    contents = run_inside(owner, _read_file_inside, path)
    if not isinstance(contents, bytes):
        raise Failure(f"There is no file {path} beside the notebook.")
    return contents


def _read_file_inside(path: str) -> bytes | None:
    from pathlib import Path

    return Path(path).read_bytes() if Path(path).is_file() else None


def follow_through(student: Remote, after: str) -> None:
    """Variables were set before any function was swapped, so their cells have to run again."""
    plan = line_of(student)._run.plan
    if run_inside(student, _has_stand_ins_inside, list(plan.functions)):
        for step in plan.steps[plan.steps_until[after] :]:
            lines = step.source.split("\n")
            # Defining one of the template's functions again would undo the swap.
            statements = [
                "\n".join(lines[number - 1] for number in statement.lines)
                for statement in source.statements(step.source)
                if statement.binds.isdisjoint(plan.functions)
            ]
            run_inside(student, _run_again_inside, statements)


def _has_stand_ins_inside(functions: list[str]) -> bool:
    import sys

    from grader.agent.proxies import Proxy

    namespace = vars(sys.modules["__main__"])
    return any(isinstance(namespace.get(name), Proxy) for name in functions)


def _run_again_inside(statements: list[str]) -> None:
    import contextlib
    import sys

    namespace = vars(sys.modules["__main__"])
    for statement in statements:
        with contextlib.suppress(Exception, SystemExit):
            exec(namespace["get_ipython"]().transform_cell(statement), namespace)
