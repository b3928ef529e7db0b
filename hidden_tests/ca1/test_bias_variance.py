"""Questions 14, 15, 17 and 19. What is due is worked out from the models that were trained."""

import numpy as np
from chance import plausibly_even, plausibly_fresh, plausibly_with_replacement
from decomposition import BOOTSTRAPS, ROWS, Regressor
from spying import expect_param

from grader.testing import as_number, as_vector, assert_close, expect, marks, unpack

DECOMPOSITION = {"functions": ["bias_variance_decomposition"], "builds_on": ["Q6", "Q14"]}
PARAM = 0.37


@marks("Q14", 6, functions=["compute_bias_variance"])
def test_components(student, rng):
    """compute_bias_variance gives each instance's squared bias and variance, in index order."""
    for targets, draw in (
        (rng.normal(4, 3, size=13), lambda size: rng.normal(2, 3, size)),
        (rng.integers(-5, 9, size=40), lambda size: rng.integers(-9, 9, size)),
        (rng.integers(2, size=6), lambda size: rng.normal(0.5, 0.3, size)),
    ):
        lists = [draw(1 + index % 7).tolist() for index in rng.permutation(len(targets))]
        shuffled = {index: lists[index] for index in rng.permutation(len(targets)).tolist()}
        result = student.compute_bias_variance(shuffled, targets)
        bias2, variance = unpack(result, 2, "compute_bias_variance")
        assert_close(
            as_vector(bias2, "The squared bias", len(targets)),
            ([np.mean(predictions) for predictions in lists] - targets) ** 2,
            "bias2[i] should be the squared difference between instance i's mean prediction and "
            "its target, whatever the order of the dictionary.",
        )
        assert_close(
            as_vector(variance, "The variance", len(targets)),
            np.array([np.var(predictions) for predictions in lists]),
            "variance[i] should be the population variance of instance i's predictions.",
        )


def decompose(student, regressor):
    spy = regressor.spy
    result = student.bias_variance_decomposition(
        spy.train,
        spy.test,
        param=PARAM,
        data_matrix=regressor.X,
        targets=regressor.y,
        n_bootstraps=BOOTSTRAPS,
    )
    spy.expect_sound()
    # as_vector would refuse NaN, which is fair for a row that was never out of bag.
    parts = unpack(result, 2, "bias_variance_decomposition")
    expect(
        all(hasattr(part, "shape") or isinstance(part, list | tuple) for part in parts)
        and all(np.shape(part) in ((ROWS,), (ROWS, 1)) for part in parts),
        "bias2 and variance should each have one value for every instance.",
    )
    return [np.ravel(part) for part in parts]


@marks("Q15", 5, part="a", **DECOMPOSITION)
def test_bootstrap_models(student, rng):
    """n_bootstraps models are trained with param, each on its own bootstrap replicate."""
    regressor = Regressor(rng, {PARAM: (2, 3)})
    decompose(student, regressor)
    models = regressor.spy.models
    expect(len(models) == BOOTSTRAPS, "There should be exactly n_bootstraps models.")
    expect_param(regressor.spy, PARAM)
    counts = np.array([np.bincount(model.rows, minlength=ROWS) for model in models])
    expect(
        plausibly_with_replacement(counts) and plausibly_even(counts) and plausibly_fresh(counts),
        "Each model should be trained on its own bootstrap replicate of all the data.",
    )


@marks("Q15", 5, part="b", **DECOMPOSITION)
def test_out_of_bag_values(student, rng):
    """Each instance's values come from the models that did not train on it."""
    message = (
        "An instance's squared bias and variance should come from the predictions of exactly the "
        "models that did not train on it."
    )
    for whole_targets in (False, True):
        regressor = Regressor(rng, {PARAM: (2, 3)}, whole_targets)
        parts = decompose(student, regressor)
        for part, due in zip(parts, regressor.components(regressor.spy.models), strict=True):
            expect(due.count(), message)
            known = as_vector(part[~np.ma.getmaskarray(due)].tolist(), "Each of bias2 and variance")
            assert_close(known, due.compressed(), message)


@marks("Q17", 6, functions=["compute_bias_variance_decomposition"], builds_on=["Q15"])
def test_mean_components(student, rng):
    """Each parameter, in order, gets the mean over instances of each component."""
    # Whole parameters show results that are typed like them, and the others show rounding. One
    # comes twice, which shows results that are kept from an earlier call.
    for levels in ({7: (3, 8), 2: (9, 0.5)}, {0.4: (0.4, 2), 7.0: (5, 1)}):
        regressor = Regressor(rng, levels)
        result = student.compute_bias_variance_decomposition(*regressor.arguments())
        bs, vs = unpack(result, 2, "compute_bias_variance_decomposition")
        reported = np.column_stack([as_vector(bs, "bs", 2), as_vector(vs, "vs", 2)])
        for pair, estimates in zip(reported, regressor.estimates(), strict=True):
            expect(
                np.isclose(estimates, pair).any(axis=0).all(),
                "bs and vs should hold the mean squared bias and the mean variance over the "
                "instances, for each parameter in the order given.",
            )


@marks("Q19", 2, functions=["find_best_param_with_bias_variance_decomposition"], builds_on=["Q17"])
def test_least_total_error(student, rng):
    """The parameter with the least squared bias plus variance is returned."""
    for levels in (
        # The best has neither the least bias nor the least variance, and follows a local minimum.
        {9: (0.1, 12), 3: (9, 9), 6: (4, 4), 14: (12, 0.1)},
        # The best is last, and lopsided.
        {0.5: (4.4e6, 4.4e6), 0.25: (5.6e6, 1e5)},
        # The best is first, and lopsided the other way.
        {9: (1e-5, 5.6e-4), 5: (4.4e-4, 4.4e-4)},
    ):
        regressor = Regressor(rng, levels)
        best = student.find_best_param_with_bias_variance_decomposition(*regressor.arguments())
        best = as_number(best, "The result of find_best_param_with_bias_variance_decomposition")
        expect(best in levels, "The result should be an element of params, not its index.")
        totals = [estimates.sum(axis=1) for estimates in regressor.estimates()]
        expect(
            totals[list(levels).index(best)].min() <= min(total.max() for total in totals),
            "The result is not the parameter with the least squared bias plus variance.",
        )
