"""Q4e, judged on what the student's own class gave, so that a mistake in it is charged once."""

import re

import numpy as np
from showing import is_drawn

from grader.testing import as_number, expect, figures, marks, prelude, printed, variables


def runs_on_digits(student):
    runs = [run for run in prelude(student).ensembles if run["X"].shape[1:] == (64,)]
    expect(runs, "Your code does not fit an OOBaggingClassifier to the digits.")
    return runs


def is_plotted(drawn, errors):
    steps = np.arange(errors.size)
    return errors.size > 1 and any(is_drawn(drawn, steps + k, errors.ravel()) for k in (0, 1))


def are_apart(first, second):
    return {row.tobytes() for row in first}.isdisjoint(row.tobytes() for row in second)


@marks("Q4e", 3, part="-curves")
def test_error_curves(student):
    """The out-of-bag and test errors of 200 trees are plotted against their number."""
    drawn = figures(student, cell="*")
    runs = [
        run
        for run in runs_on_digits(student)
        if (run["n_estimators"], run["kind"]) == (200, "DecisionTreeClassifier")
    ]
    expect(runs, "The ensemble should have 200 decision trees.")
    runs = [run for run in runs if is_plotted(drawn, run["oob_errors"])]
    expect(runs, "No plot shows oob_errors_ against the number of models.")
    scorings = [each for each in prelude(student).scorings if is_plotted(drawn, each["errors"])]
    expect(scorings, "No plot shows the result of errors against the number of models.")
    # A split whose parts overlap has been charged in (a).
    parts = [getattr(student, f"digits_{part}", None) for part in ("train", "test")]
    expect(
        any(
            are_apart(run["X"], each["X"]) or all(map(np.array_equal, (run["X"], each["X"]), parts))
            for run in runs
            for each in scorings
        ),
        "The test error should be measured on digits that the ensemble was not fitted to.",
    )


@marks("Q4e", 2, part="-size")
def test_chosen_size_is_shown(student):
    """The chosen size is shown."""
    texts = [printed(student), *map(str, variables(student, "numbers.Integral").values())]
    for axes in figures(student, cell="*"):
        named = [one.label for one in axes.lines + axes.scatters if not one.label.startswith("_")]
        texts += [axes.title, *named]
    shown = set(map(float, re.findall(r"(?<![\w.])\d+(?:\.0)?(?!\.?\d)", " ".join(texts))))
    expect(
        any(as_number(run["best_n"], "best_n") in shown for run in runs_on_digits(student)),
        "Your code does not show the ensemble's best_n.",
    )
