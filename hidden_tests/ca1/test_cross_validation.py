"""Questions 23 to 25. Targets are class labels, because an answer may stratify by them."""

from collections import Counter

import numpy as np
from leeway import with_either_label_pair
from spying import expect_param, resampled, runs_of, unseen_rows

from grader.testing import SpyLearner, as_number, as_vector, expect, marks, unpack


def in_model_selection(names):
    return [f"sklearn.model_selection.{name}" for name in names.split()]


SPLITTERS = in_model_selection(
    "KFold StratifiedKFold GroupKFold StratifiedGroupKFold RepeatedKFold RepeatedStratifiedKFold "
    "ShuffleSplit StratifiedShuffleSplit GroupShuffleSplit LeaveOneOut LeavePOut LeaveOneGroupOut "
    "LeavePGroupsOut PredefinedSplit TimeSeriesSplit check_cv"
)
CROSS_VALIDATORS = in_model_selection(
    "cross_val_score cross_val_predict cross_validate validation_curve permutation_test_score "
    "GridSearchCV RandomizedSearchCV"
)
# Rows and folds. In the last, folds whose size is rounded up run out of rows, and one is missing.
SPLITS = [(43, 5), (48, 4), (31, 2), (62, 7), (45, 10)]
PARAM = 7


def cross_validate(student, rng, rows, kfold):
    X, y = rng.normal(size=(rows, 3)), rng.permutation(rows) % 2
    # Each prediction spells out which model made it, and for which row.
    spy = SpyLearner(X, y, lambda model, asked: 100 * (model.number + 1) + asked)
    result = student.cross_validation_prediction(spy.train, spy.test, PARAM, X, y, kfold)
    return spy, y, *unpack(result, 2, "cross_validation_prediction")


def prediction_sources(predictions):
    numbers, rows = np.divmod(as_vector(predictions, "The predictions"), 100)
    return numbers - 1, rows


@marks(
    "Q23",
    6,
    part="a",
    functions=["cross_validation_prediction"],
    forbid=SPLITTERS + CROSS_VALIDATORS,
)
def test_each_predicted_once(student, rng):
    """Every instance is predicted exactly once, and lines up with its target."""
    for rows, kfold in SPLITS:
        _, y, predictions, out_targets = cross_validate(student, rng, rows, kfold)
        numbers, predicted = prediction_sources(predictions)
        expect(np.all(numbers >= 0), "The predictions should be those that test_func returned.")
        expect(
            np.array_equal(np.sort(predicted), np.arange(rows)),
            "Every instance should be predicted exactly once, whatever the number of rows.",
        )
        expect(
            np.array_equal(as_vector(out_targets, "out_targets", rows), y[predicted.astype(int)]),
            "out_targets[i] should be the target of the instance that predictions[i] is for.",
        )


@marks("Q23", 6, part="b", functions=["cross_validation_prediction"])
def test_trained_outside_fold(student, rng):
    """Each of kfold models is trained on all rows outside its fold, and on none inside."""
    for rows, kfold in SPLITS:
        spy, _, predictions, _ = cross_validate(student, rng, rows, kfold)
        spy.expect_sound()
        expect(len(spy.models) == kfold, "There should be one model for each of the kfold folds.")
        expect_param(spy, PARAM)
        for model in spy.models:
            fold = unseen_rows(model)
            if len(model.leaked):
                # It may predict every row, as long as only its fold's predictions are kept.
                numbers, predicted = prediction_sources(predictions)
                fold = np.unique(predicted[numbers == model.number])
            expect(len(fold), "Each model should predict a fold of rows that it has not seen.")
            expect(
                not np.isin(fold, model.rows).any(),
                "A model was trained on rows of the fold that it predicts.",
            )
            expect(
                np.array_equal(np.sort(np.concatenate([fold, model.rows])), np.arange(rows)),
                "Each model should be trained on all the rows outside its fold, once each.",
            )


class Classifier:
    """A spy. `mistakes[param]` lists how many rows it gets wrong in each repetition."""

    def __init__(self, rng, labels, rows, kfold, mistakes):
        self.kfold, self.mistakes = kfold, mistakes
        self.X, classes = rng.normal(size=(rows, 3)), rng.permutation(rows) % 2
        self.y, self._opposite = labels[classes], labels[1 - classes]
        self._difficulty = rng.permutation(rows)
        self.spy = SpyLearner(self.X, self.y, self.predict)

    def is_wrong(self, model, rows):
        counts = self.mistakes.get(model.param, [0]) if np.isscalar(model.param) else [0]
        earlier = len(resampled(self.spy.models[: model.number], model.param, len(self.y)))
        return self._difficulty[rows] < counts[earlier // self.kfold % len(counts)]

    def predict(self, model, rows):
        return np.where(self.is_wrong(model, rows), self._opposite[rows], self.y[rows])

    def given_to(self, function):
        """The function's result, and for each parameter the runs of models trained with it."""
        spy, params = self.spy, np.array(list(self.mistakes))
        n_repetitions = len(self.mistakes[params[0]])
        result = function(spy.train, spy.test, params, self.X, self.y, self.kfold, n_repetitions)
        spy.expect_sound()
        message = "Each parameter needs n_repetitions whole cross-validations of kfold folds each."
        trained = [resampled(spy.models, param, len(self.y)) for param in params]
        runs = [runs_of(models, self.kfold * n_repetitions, message) for models in trained]
        for models, *_ in runs:
            held_out = Counter(row for model in models for row in unseen_rows(model))
            expect(held_out == dict.fromkeys(range(len(self.y)), n_repetitions), message)
        return result, runs


@marks(
    "Q24",
    5,
    functions=["compute_errors_with_crossvalidation"],
    builds_on=["Q21", "Q22", "Q23"],
    forbid=CROSS_VALIDATORS,
)
def test_mean_errors(student, rng):
    """Each parameter, in order, gets the mean error of n_repetitions cross-validations."""

    def check(labels):
        for rows, kfold, mistakes in (
            (47, 3, {9: [4, 21, 6, 11], 2: [25, 25, 41, 27], 5.5: [13, 2, 3, 1]}),
            (41, 4, {9: [17], 1: [6]}),
        ):
            classifier = Classifier(rng, labels, rows, kfold, mistakes)
            errors, runs = classifier.given_to(student.compute_errors_with_crossvalidation)
            errors = as_vector(errors, "The result", len(mistakes))
            for error, (models, *others) in zip(errors, runs, strict=True):
                expect(not others, "Each parameter needs only n_repetitions cross-validations.")
                folds = [classifier.is_wrong(model, unseen_rows(model)) for model in models]
                pooled, by_fold = np.concatenate(folds).mean(), np.mean([f.mean() for f in folds])
                expect(
                    np.isclose(error, [pooled, by_fold]).any(),
                    "Each entry should be that parameter's classification error, averaged over the "
                    "repetitions, in the order of params.",
                )

    with_either_label_pair(check)


@marks("Q25", 2, functions=["find_best_param_with_crossvalidation"], builds_on=["Q24"])
def test_least_error(student, rng):
    """The parameter with the least cross-validated error is returned."""

    def check(labels):
        for mistakes in (
            # The best follows a local minimum, and wins neither repetition.
            {9: [4, 24], 3: [20, 20], 6: [10, 12], 14: [25, 5]},
            {0.5: [34, 34], 0.02: [40, 38], 0.25: [29, 31]},
            {9: [0, 0], 5: [2, 2], 11: [9, 9]},
        ):
            classifier = Classifier(rng, labels, 48, 3, mistakes)
            best, _ = classifier.given_to(student.find_best_param_with_crossvalidation)
            best = as_number(best, "The result of find_best_param_with_crossvalidation")
            expect(best in mistakes, "The result should be an element of params, not its index.")
            expect(
                sum(mistakes[best]) == min(map(sum, mistakes.values())),
                "The result is not the parameter with the least mean error.",
            )

    with_either_label_pair(check)
