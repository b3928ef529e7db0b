"""One submission on one marker, with its cells run and its tests ready to be scored."""

from collections.abc import Sequence

from grader.errors import Fault
from grader.marking import cell_tests, results
from grader.marking.crew import Crew, MarkerProcess
from grader.marking.outline import counted
from grader.model import Assignment, Check, CheckResult, Outcome, Result
from grader.submission.prepare import Prepared


class Sitting:
    """Scores pytest tests, which run outside the student's kernel."""

    def __init__(
        self, assignment: Assignment, crew: Crew, marker: MarkerProcess, prepared: Prepared
    ) -> None:
        self._checks = crew.checks(marker)
        self._packages = crew.server.packages
        self.reports = marker.call("open", prepared.plans)
        self._assignment = assignment
        self._marker = marker
        self._prepared = prepared

    def counted(self, public: bool) -> list[Check]:
        return counted(self._checks, public)

    def test(self, check: Check, swap: Sequence[str] = (), seed: int = 0) -> CheckResult:
        notebook = self._assignment.notebook_of(check.question)
        if notebook not in self.reports:
            return results.result_of(
                check, Outcome.NOT_ANSWERED, f"No readable {notebook} was found."
            )
        return self._score(check, swap, seed)

    def _score(self, check: Check, swap: Sequence[str], seed: int) -> CheckResult:
        try:
            return self._marker.call("test", check.id, swap, seed)
        except Fault as fault:
            if not self._marker.alive:
                raise
            return results.result_of(check, Outcome.GRADER_FAULT, results.FAULT_MESSAGE, str(fault))

    def fetched(self, check: Check) -> list[str]:
        """The notebook's names that this test, the last to be run, asked for."""
        return self._marker.call("fetched")

    def result(self, name: str, verdicts: list[tuple[Check, CheckResult]], public: bool) -> Result:
        result = results.assemble(
            self._assignment, name, self._prepared, self.reports, verdicts, public
        )
        return result.model_copy(update={"packages": self._packages})


class CellSitting(Sitting):
    """Scores nbgrader's test cells, which have run already, among the student's own."""

    def counted(self, public: bool) -> list[Check]:
        return cell_tests.cell_checks(self._assignment, public)

    def _score(self, check: Check, swap: Sequence[str], seed: int) -> CheckResult:
        return cell_tests.score(self._assignment, check, self.reports).result

    def fetched(self, check: Check) -> list[str]:
        return cell_tests.words(self._assignment, check)

    def result(self, name: str, verdicts: list[tuple[Check, CheckResult]], public: bool) -> Result:
        assignment, reports = self._assignment, self.reports
        run = [check for check, _ in verdicts if assignment.notebook_of(check.question) in reports]
        cell_tests.add_findings(
            self._prepared, [cell_tests.score(assignment, c, reports) for c in run]
        )
        self.reports = {
            key: cell_tests.without_tests(assignment, key, reports[key]) for key in reports
        }
        return super().result(name, verdicts, public)


def sit(assignment: Assignment, crew: Crew, marker: MarkerProcess, prepared: Prepared) -> Sitting:
    return (CellSitting if assignment.masters else Sitting)(assignment, crew, marker, prepared)
