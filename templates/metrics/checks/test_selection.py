"""The variables and the figure of part 3."""

import numpy as np
from naming import named_or_found
from sklearn.model_selection import KFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from grader.testing import as_matrix, as_number, as_vector, expect, figures, marks

TREE = "sklearn.tree.DecisionTreeClassifier"
DEPTHS = np.arange(1, 21)
# Slack in training and validation accuracy. A tree breaks ties between splits at random: that
# barely touches a shallow one, and moves a deep one's validation figures by about 0.005.
SLACK = {1: (6e-4, 3e-3), 2: (6e-4, 3e-3), 3: (1e-3, 5e-3), 8: (5e-3, 0.03), 20: (5e-3, 0.04)}


def labelled(student, inputs, targets):
    X = as_matrix(student[inputs], inputs, columns=10)
    return X, as_vector(student[targets], targets, len(X))


def curve(student, name):
    values = as_vector(student[name], name)
    expect(
        len(values) == 20, f"{name} has {len(values)} values; it needs one for each of 20 depths."
    )
    return values


def expect_fifth_held_out(student):
    pairs = [("X", "y"), ("Xtr", "ytr"), ("Xtest", "ytest")]
    whole, train, test = (np.column_stack(labelled(student, *pair)).tolist() for pair in pairs)
    expect(len(test) == 400, f"Xtest has {len(test)} rows, and a fifth of 2,000 is 400.")
    expect(
        sorted(train + test) == sorted(whole),
        "Each row of X should be in Xtr or in Xtest, not in both, and should keep its class.",
    )


@marks("cv", 1)
def test_cross_validation(student):
    """The four arrays summarise ten folds of the training split, at depths 1 to 20."""
    names = [f"{kind}_accuracy_{what}" for kind in ("train", "val") for what in ("mean", "stdev")]
    given = {name: curve(student, name) for name in names}
    expect_fifth_held_out(student)
    X, y = labelled(student, "Xtr", "ytr")
    folds = KFold(n_splits=10, random_state=63, shuffle=True)
    for depth, slacks in SLACK.items():
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        scores = cross_validate(tree, X, y, cv=folds, return_train_score=True)
        for kind, key, slack in zip(("train", "val"), ("train", "test"), slacks, strict=True):
            accuracies = scores[f"{key}_score"]
            readings = {
                "mean": [accuracies.mean()],
                "stdev": [accuracies.std(ddof=d) for d in (0, 1)],
            }
            for what, dues in readings.items():
                value = given[name := f"{kind}_accuracy_{what}"][depth - 1]
                expect(
                    any(abs(value - due) <= slack for due in dues),
                    f"{name}[{depth - 1}], for depth {depth}, is {value:.4f}, and should be about"
                    f" {dues[0]:.4f}. Use the folds of kf, take rows from Xtr and ytr only, and fit"
                    " a tree to each fold's training rows.",
                )


@marks("cv_plot", 1)
def test_both_curves(student):
    """Both mean accuracies are plotted against the depth."""
    drawn = figures(student, cell="*")
    for name in ("train_accuracy_mean", "val_accuracy_mean"):
        heights = curve(student, name)
        expect(
            not any(axes.shows(DEPTHS - 1, heights) for axes in drawn)
            or any(axes.shows(DEPTHS, heights) for axes in drawn),
            f"{name} is drawn against 0 to 19, but the depths are 1 to 20. Give plot the x values.",
        )
        expect(
            any(axes.shows(DEPTHS, heights * k, 1e-3 * k) for axes in drawn for k in (1, 100)),
            f"No curve shows {name} against the depths 1 to 20.",
        )


@marks("test_accuracy", 1)
def test_held_out_accuracy(student):
    """A tree of a well-supported depth is trained on Xtr and scored on Xtest."""
    X, y = labelled(student, "Xtr", "ytr")

    def saw_training_split(tree):
        if not hasattr(tree, "tree_"):
            return False
        leaves, counts = np.unique(tree.apply(X), return_counts=True)
        return np.array_equal(tree.tree_.n_node_samples[leaves], counts)

    tree = named_or_found(student, "final_tree", TREE, saw_training_split)
    expect(
        saw_training_split(tree),
        "final_tree should be a DecisionTreeClassifier fitted to all of Xtr, and to nothing else.",
    )
    validation, depth = curve(student, "val_accuracy_mean"), tree.max_depth
    expect(depth in DEPTHS.tolist(), f"final_tree has max_depth={depth}. Choose one from 1 to 20.")
    expect(
        validation[depth - 1] >= validation.max() - 0.04,
        f"At depth {depth} your validation accuracy is {validation[depth - 1]:.3f}, well below its"
        f" peak of {validation.max():.3f}. Choose by the validation curve, not the training curve.",
    )
    due = tree.score(*labelled(student, "Xtest", "ytest"))

    def is_due(value):
        # Three decimal places tell any two accuracies on 400 points apart.
        return abs(value - due) < 6e-4

    given = as_number(
        named_or_found(student, "test_accuracy", "builtins.float", is_due), "test_accuracy"
    )
    expect(
        is_due(given),
        f"test_accuracy is {given:.4f}, but your tree scores {due:.4f} on Xtest and ytest.",
    )
