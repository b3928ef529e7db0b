"""Proves an assignment's tests on answers whose marks are known."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from grader.authoring import answers
from grader.authoring.agreement import disagreements
from grader.authoring.answers import Variant, as_submission
from grader.authoring.idle_bans import idle_bans
from grader.authoring.mutants import mutants
from grader.authoring.release import student_files, try_as_released
from grader.course import reference_solution
from grader.errors import CourseError, Fault, Unreadable, UsageError
from grader.marking import Engine
from grader.marking.cell_tests import GUARANTEE
from grader.marking.outline import counted, foundations, in_working_order, named
from grader.marking.results import result_of
from grader.marking.scoring import settle_one, stand_ins
from grader.marking.sitting import Sitting
from grader.model import Assignment, Check, CheckResult, Outcome, Submission
from grader.submission.prepare import prepare
from grader.submission.rules import listed

KINDS = ("reference", "blank", "right", "wrong", "junk")


@dataclass
class Proof:
    checks: list[Check]
    seeds: int
    # For each (test, kind of answer): the answers that were tried, and those that it misjudged.
    tried: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    misjudged: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    # Each problem, with the first result that showed it and the seeds on which it did.
    examples: dict[str, CheckResult | None] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    advice: list[str] = field(default_factory=list)
    mutants: int = 0
    survivors: list[str] = field(default_factory=list)

    def problem(self, text: str, result: CheckResult | None = None) -> None:
        self.examples.setdefault(text, result)
        self.counts[text] += 1

    def record(self, kind: str, answer: str, result: CheckResult, should_pass: bool) -> None:
        passed = result.outcome is Outcome.PASSED
        if kind != "wrong" or not should_pass:
            self.tried[result.id, kind].add(answer)
        if passed != should_pass or result.outcome is Outcome.GRADER_FAULT:
            self.tried[result.id, kind].add(answer)
            self.misjudged[result.id, kind].add(answer)
            verb = "passes" if passed else "fails"
            unlisted = ", which it does not list" if kind == "wrong" and should_pass else ""
            self.problem(f"{answer} {verb} {result.id}{unlisted}", None if passed else result)


class Verifier:
    def __init__(
        self, engine: Engine, assignment: Assignment, seeds: int, only: Sequence[str] = ()
    ) -> None:
        if assignment.released:
            raise UsageError("A released folder has no reference. Name the course with --course.")
        self._engine, self._assignment = engine, assignment
        self._seeds = range(seeds)
        self._checks = engine.checks(assignment)
        self._marked = counted(self._checks, public=False)
        for name in only:
            if not named(self._checks, [name]):
                raise UsageError(f"{assignment.name} has no test or question {name}.")
        self._chosen = named(self._checks, list(only)) if only else self._checks
        self._reference = answers.reference_cells(assignment)
        self._fetched: dict[str, set[str]] = defaultdict(set)
        self._swapped: dict[tuple[str, tuple[str, ...], int], CheckResult] = {}
        order = [question.id for question in assignment.questions]
        self.proof = Proof(sorted(self._chosen, key=lambda c: order.index(c.question)), seeds)

    def run(self, mutate: bool, track: Callable[[Iterable[None], int], Iterable[None]]) -> Proof:
        self._check_files()
        solution = reference_solution(self._assignment)
        self._perform(
            [partial(self._right, "reference", solution, [s]) for s in self._seeds], track
        )
        if self.proof.misjudged:
            # Every other answer is judged against the reference, so would only repeat this.
            return self.proof
        wanted = set().union(*self._fetched.values(), *(c.functions for c in self._checks))
        worthless = [("blank", "the blank", answers.blank_of(self._assignment))] + [
            ("junk", f"junk ({name})", answers.junk_answer(self._reference, wanted, name))
            for name in answers.JUNK
            if not self._assignment.masters
        ]
        right = answers.right_answers(self._assignment)
        wrong = list(answers.wrong_answers(self._assignment, self._reference, self._marked))
        follow = self._assignment.follow_through
        following = [check for check in self._chosen if follow and check in self._marked]
        self._advise_on_builds_on(following)
        jobs = [
            *(partial(self._follow, solution, check) for check in following),
            *(partial(self._right, "right", answer, self._seeds) for answer in right),
            *(partial(self._worthless, *answer) for answer in worthless),
            *(partial(self._wrong, variant) for variant in wrong),
            *(partial(self._mutant, variant) for variant in mutants(self._reference) if mutate),
        ]
        self._perform(jobs, track)
        untried = [c.id for c in self._chosen if c.marks and not self.proof.tried[c.id, "wrong"]]
        if untried and not self._assignment.masters:
            self.proof.advice.append(f"No wrong answer is listed for {', '.join(untried)}.")
        self.proof.advice.sort()
        self.proof.survivors.sort()
        return self.proof

    def _perform(
        self,
        jobs: Sequence[Callable[[], None]],
        track: Callable[[Iterable[None], int], Iterable[None]],
    ) -> None:
        pool = ThreadPoolExecutor(self._engine.jobs)
        try:
            for _ in track(pool.map(self._guarded, jobs), len(jobs)):
                pass
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except (Fault, Unreadable) as error:
            self.proof.problem(f"An answer could not be tried: {error}")

    def _check_files(self) -> None:
        for problem in disagreements(self._assignment, self._reference):
            self.proof.problem(problem)
        for problem in idle_bans(self._assignment, self._reference, self._checks):
            self.proof.problem(problem)
        try:
            try_as_released(self._engine, self._assignment, student_files(self._assignment))
        except CourseError as error:
            self.proof.problem(str(error))
        if self._assignment.masters:
            self.proof.advice.append(f"{GUARANTEE.message} So junk answers are not tried.")
        elif not self._assignment.secret:
            self.proof.problem(
                "assignment.toml has no secret, so anyone can work out the tests' data."
            )
        if untitled := [check.id for check in self._checks if check.title == check.id]:
            self.proof.advice.append(f"No docstring gives a title to {', '.join(untitled)}.")

    @contextmanager
    def _sitting(self, answer: Submission) -> Iterator[Sitting]:
        with self._engine.sitting(self._assignment, prepare(self._assignment, answer)) as sitting:
            yield sitting

    def _right(self, kind: str, answer: Submission, seeds: Iterable[int]) -> None:
        with self._sitting(answer) as sitting:
            for report in sitting.reports.values() if kind == "reference" else ():
                errors = [
                    f"{label}: {error.name}: {error.text}"
                    for label, cell in report.cells.items()
                    for error in cell.errors
                ]
                for error in errors + [f"{m.label}: it {m.what}" for m in report.mishaps]:
                    self.proof.problem(f"The reference has an error in {error}")
            for seed in seeds:
                for check in self._chosen:
                    self.proof.record(kind, answer.name, sitting.test(check, seed=seed), True)
                    if kind == "reference":
                        self._fetched[check.id].update(sitting.fetched(check))

    def _advise_on_builds_on(self, checks: list[Check]) -> None:
        mentions = {name: answers.mentions_in(cells) for name, cells in self._reference.items()}
        for check in checks:
            own = {*check.functions}
            called = answers.reach(mentions[self._assignment.notebook_of(check.question)], own)
            called -= own.union(*(base.functions for base in foundations(self._marked, check)))
            if unlisted := [c.id for c in self._marked if not called.isdisjoint(c.functions)]:
                self.proof.advice.append(
                    f"The reference's answer to {check.id} uses its answer to {listed(unlisted)}."
                    " Without builds_on, one mistake there will cost the marks of both."
                )

    def _follow(self, solution: Submission, check: Check) -> None:
        """Is the reference still right when its earlier functions are called across sandboxes?"""
        if not (bases := foundations(self._marked, check)):
            return
        swaps = {tuple(stand_ins(check, group)) for group in [bases, *([base] for base in bases)]}
        with self._sitting(solution) as sitting:
            for swap in sorted(filter(None, swaps)):
                if (result := sitting.test(check, swap)).outcome is not Outcome.PASSED:
                    text = f"{check.id} cannot follow through from {listed(list(swap))}"
                    self.proof.problem(f"{text}: even the reference fails it then", result)

    def _worthless(self, kind: str, name: str, answer: Submission) -> None:
        with self._sitting(answer) as sitting:
            for seed in self._seeds:
                for check in (check for check in self._chosen if check.marks):
                    self.proof.record(kind, name, sitting.test(check, seed=seed), False)

    def _affected(self, variant: Variant) -> list[Check]:
        """The tests that can reach what changed. For any other, it is simply the reference."""
        affected, mentions = [], answers.mentions_in(variant.cells)
        for check in self._chosen:
            if (
                check in self._marked
                and self._assignment.notebook_of(check.question) == variant.notebook
            ):
                used = answers.reach(mentions, self._fetched[check.id] | {*check.functions})
                # A test that asks for no name looks at what the cells printed, drew or did.
                sees_all = check.after or not self._fetched[check.id]
                if variant.changed is None or sees_all or not used.isdisjoint(variant.changed):
                    affected.append(check)
        return affected

    def _wrong(self, variant: Variant) -> None:
        affected = self._affected(variant)
        if not affected and variant.fails.isdisjoint(check.id for check in self._chosen):
            return
        with self._sitting(
            as_submission(variant.name, {variant.notebook: variant.cells})
        ) as sitting:
            for seed in self._seeds:
                results: dict[str, CheckResult] = {}
                for check in in_working_order(self._marked):
                    is_listed = check.id in variant.fails
                    if check not in self._chosen:
                        results[check.id] = result_of(
                            check, Outcome.FAILED if is_listed else Outcome.PASSED
                        )
                        continue
                    trial = partial(
                        self._trial, sitting, variant, is_listed or check in affected, seed
                    )
                    follow = self._assignment.follow_through
                    result = settle_one(self._marked, check, results, trial, follow, not is_listed)
                    results[check.id] = result
                    self.proof.record("wrong", variant.name, result, not is_listed)

    def _trial(
        self,
        sitting: Sitting,
        variant: Variant,
        affected: bool,
        seed: int,
        check: Check,
        swap: Sequence[str],
    ) -> CheckResult:
        if not affected:
            return result_of(check, Outcome.PASSED)
        if variant.changed is None or not swap or not variant.changed <= set(swap):
            return sitting.test(check, swap, seed)
        # With all that it changed swapped out, one wrong answer is the same as another.
        key = check.id, tuple(swap), seed
        if key not in self._swapped:
            self._swapped[key] = sitting.test(check, swap, seed)
        return self._swapped[key]

    def _mutant(self, variant: Variant) -> None:
        affected = self._affected(variant)
        own = [
            c for c in self._marked if not (variant.changed or frozenset()).isdisjoint(c.functions)
        ]
        if not affected or any(check not in self._chosen for check in own):
            return
        self.proof.mutants += 1
        with self._sitting(as_submission("mutant", {variant.notebook: variant.cells})) as sitting:
            in_order = sorted(affected, key=lambda check: check not in own)
            if all(sitting.test(check).outcome is Outcome.PASSED for check in in_order):
                self.proof.survivors.append(variant.name)
