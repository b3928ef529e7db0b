"""One run of one test: the forks that it opens, and what they report."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from grader.model import Check
from grader.runtime.box import Mishap
from grader.runtime.remote import Handle, Line, Remote, StudentError
from grader.runtime.run import Run


def derive_seed(secret: str, *purpose: object) -> int:
    """One-way, so that the seed which a sandbox is given tells nothing of any other."""
    return int.from_bytes(hashlib.sha256(repr((secret, *purpose)).encode()).digest()[:16])


class Attempt:
    def __init__(
        self,
        check: Check,
        secret: str,
        run: Run,
        reference_run: Callable[[], Run],
        swap: Sequence[str] = (),
        rewind: Sequence[str] = (),
    ) -> None:
        self.check = check
        self.run = run
        self.student = Remote(self._student_line)
        self.reference = Remote(self._reference_line)
        self.breach: Any = None
        self.printed = ""
        # How often each of the reference's functions was called, and whether not quite as if here.
        self.stood_in: Counter[str] = Counter()
        self.inexact = False
        self.reused: list[str] = []
        self.line: Line | None = None
        self._secret = secret
        self._reference_run = reference_run
        self._swap, self._rewind = swap, rewind
        self._open: dict[str, Line] = {}
        self._lenders: dict[str, Handle] = {}
        self._parameters: Any = None

    @property
    def fetched(self) -> list[str]:
        return self.line.fetched if self.line else []

    def seed_for(self, purpose: str) -> int:
        return derive_seed(self._secret, self.check.id, purpose)

    def _student_line(self) -> Line:
        if "student" not in self._open:
            line = self.line = self._open["student"] = Line(lambda: self.run, self.check.after)
            self.reused = line.reused
            seed = self.seed_for("student")
            line.request("begin", line.box.folder, seed, self.check.forbid, list(self._rewind))
            if self._swap:
                stand_ins = {name: self._stand_in(name) for name in self._swap}
                self._parameters = line.request("swap", stand_ins)
        return self._open["student"]

    def _reference_line(self) -> Line:
        if "reference" not in self._open:
            line = self._open["reference"] = Line(self._reference_run, self.check.after)
            line.request("begin", line.box.folder, self.seed_for("reference"), [], [])
        return self._open["reference"]

    def _stand_in(self, name: str) -> Callable[..., Any]:
        """The reference's function stays in its own sandbox. The student's only calls it."""

        def function(*arguments: Any, **keywords: Any) -> Any:
            self.stood_in[name] += 1
            return self._lender(name)._call("relay", arguments, keywords)

        return function

    def _lender(self, name: str) -> Handle:
        """In R it is the function itself. In Python, one bridge serves all that are swapped."""
        is_r = self.run.plan.language == "r"
        key = name if is_r else ""
        if key not in self._lenders:
            self._lenders[key] = (
                self.reference[name]
                if is_r
                else self._reference_line().request("lend", list(self._swap), self._parameters)
            )
        return self._lenders[key]

    def end_case(self) -> None:
        lines, self._open, self._lenders = self._open, {}, {}
        if reference := lines.get("reference"):
            reference.close()
        if student := lines.get("student"):
            try:
                self._read_report(student)
            except (Mishap, StudentError):
                # With no report, a breach of a ban could have gone unseen.
                student.mishap = student.mishap or student.box.mishap("garbled")
            finally:
                student.close()
            if student.mishap:
                raise student.mishap

    def _read_report(self, line: Line) -> None:
        match line.request("report"):
            case {"breach": breach, "printed": str(printed), **rest}:
                self.inexact |= bool(rest.get("inexact"))
                self.breach, self.printed = self.breach or breach, printed[:4000]
            case _:
                raise line.box.mishap("garbled")
