"""The part of a marker that runs a submission's cells. For nbgrader's tests it is all there is."""

from grader.marking.cell_tests import cell_checks
from grader.model import Assignment, Check
from grader.runtime.box import Launcher
from grader.runtime.report import RunReport
from grader.runtime.run import Run
from grader.submission.plan import Plan


class Runner:
    def __init__(self, assignment: Assignment, launcher: Launcher) -> None:
        self._assignment = assignment
        self._launcher = launcher
        self._runs: dict[str, Run] = {}

    def checks_collected(self) -> list[Check]:
        return cell_checks(self._assignment)

    def install_bans(self) -> None:
        """Test cells have none."""

    def open(self, plans: dict[str, Plan]) -> dict[str, RunReport]:
        self.close()
        for notebook, plan in plans.items():
            self._runs[notebook] = self._start(plan, notebook)
        return {notebook: run.report for notebook, run in self._runs.items()}

    def close(self) -> None:
        while self._runs:
            self._runs.popitem()[1].close()

    def _start(self, plan: Plan, notebook: str) -> Run:
        return Run(self._launcher, plan, (), seed=0)
