"""Settles each test in turn, so that one mistake costs its marks once."""

from collections.abc import Callable, Sequence

from grader.marking.outline import foundations, in_working_order, named
from grader.marking.results import result_of
from grader.model import Check, CheckResult, Outcome
from grader.submission.rules import listed

# Runs one test, with the reference's version of these functions in place of the student's.
Trial = Callable[[Check, Sequence[str]], CheckResult]

_COSTLY = (Outcome.TIMED_OUT, Outcome.OVER_LIMIT)


def settle(checks: list[Check], trial: Trial, follow_through: bool) -> dict[str, CheckResult]:
    results: dict[str, CheckResult] = {}
    for check in in_working_order(checks):
        results[check.id] = settle_one(checks, check, results, trial, follow_through)
    return results


def settle_one(
    checks: list[Check],
    check: Check,
    results: dict[str, CheckResult],
    trial: Trial,
    follow_through: bool,
    swap_first: bool = False,
) -> CheckResult:
    """`results` has the tests that this one needs. The order of the tries changes no mark."""
    for required in named(checks, check.requires):
        outcome = results[required.id].outcome if required is not check else Outcome.PASSED
        if outcome is not Outcome.PASSED:
            inherited = outcome in (Outcome.GRADER_FAULT, Outcome.NOT_ANSWERED)
            outcome = outcome if inherited else Outcome.FAILED
            return result_of(check, outcome, f"These marks need {required.id} to pass.")
    bases = foundations(checks, check) if follow_through else []
    failed = [base for base in bases if results[base.id].outcome is not Outcome.PASSED]
    swap = stand_ins(check, failed)
    # Where the function underneath never ends, each test above it need not wait to find that out.
    swap_first |= any(results[base.id].outcome in _COSTLY for base in failed)
    order = [(), swap] if not swap_first else [swap, ()]
    tried = {}
    for names in order if swap else [()]:
        result = tried[bool(names)] = trial(check, names)
        if result.outcome is Outcome.PASSED:
            return _credited(result)
        if result.outcome is Outcome.GRADER_FAULT:
            return result
    # With the mistakes underneath taken away, the message is about this question's own code.
    return tried.get(True) or tried[False]


def stand_ins(check: Check, failed: list[Check]) -> list[str]:
    return sorted({name for base in failed for name in base.functions} - set(check.functions))


def _credited(result: CheckResult) -> CheckResult:
    if not result.follow_through:
        return result
    names = listed(result.follow_through)
    message = f"Passed by follow-through, with a correct {names} in place of yours."
    return result.model_copy(update={"message": message})
