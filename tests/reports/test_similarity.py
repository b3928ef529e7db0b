from hypothesis import given, settings
from hypothesis import strategies as st

from grader.model import Cell, CellResult
from grader.reports.similarity import side_by_side, similar_pairs

GIVEN = "import numpy as np\nfor size in (1, 2, 3):\n    print(np.zeros(size).sum())"
MEAN = """def mean(values):
    total = 0
    count = 0
    for value in values:
        total += value
        count += 1
    return total / count"""
SPREAD = """def spread(values):
    centre = mean(values)
    return max(abs(value - centre) for value in values)"""
DISGUISED = '''def spread(xs):
    """All my own work."""
    sum = mean( xs )  # the middle
    return max(abs(x - sum)
               for x in xs)

def mean(xs):
    t = 0; n = 0
    for x in xs:
        n += 1
        t += x
    return t / n'''
OTHER = """def mean(values):
    return float(np.asarray(values).mean())
def spread(values):
    return np.abs(np.asarray(values) - mean(values)).max()"""


def cells(*sources):
    return [
        CellResult(label=f"cell {at}", notebook="a.ipynb", kind="code", source=source)
        for at, source in enumerate(sources, 1)
    ]


def with_template(assignment):
    return assignment.model_copy(update={"notebooks": {"a.ipynb": [Cell(source=GIVEN)]}})


def test_a_renamed_and_reordered_copy_stands_out_and_the_template_does_not(tiny):
    works = {
        "ada": cells(GIVEN, MEAN, SPREAD),
        "blank": cells(GIVEN),
        "blank too": cells(GIVEN),
        "copy": cells(DISGUISED, GIVEN),
        "honest": cells(GIVEN, OTHER),
    }
    first, *rest = similar_pairs(with_template(tiny), works.items())
    assert first == ("ada", "copy", 1)
    assert max(pair.similarity for pair in rest) < 0.2
    assert ("blank", "blank too", 0) in rest


def test_side_by_side_marks_the_shared_lines(tiny):
    ours, theirs = cells(GIVEN, SPREAD + "\nprint('mine', 1)"), cells(GIVEN, DISGUISED)
    ((left, right),) = side_by_side(with_template(tiny), ours, theirs)
    assert [line.shared for line in left.lines] == [True, True, True, False]
    assert [line.shared for line in right.lines[:5]] == [True, False, True, True, True]


def test_classes_with_nothing_to_compare(tiny):
    assert similar_pairs(tiny, []) == similar_pairs(tiny, [("ada", cells(MEAN))]) == []
    assert similar_pairs(tiny, [("a", []), ("b", [])]) == [("a", "b", 0)]


def test_any_text_is_the_same_as_itself(tiny):
    @settings(max_examples=100)
    @given(st.text("ab1 .=()[]'\"#\\\n;%é"))
    def check(text):
        work = cells(MEAN, text)
        assert similar_pairs(tiny, [("a", work), ("b", work)]) == [("a", "b", 1)]

    check()


def test_r_code_survives_renaming_and_reordering_too(tiny):
    original = """spread.of <- function(all.values) {
      centre <- sum(all.values) / length(all.values)
      n.seen <- 0
      for (value in all.values) { n.seen <- n.seen + abs(value - centre) }
      max(n.seen, na.rm = TRUE)
    }"""
    copy = """f = function(xs)
    {
      k = 0
      mid = sum(xs) / length(xs)  # the mean
      for (x in xs) {
        k = k + abs(x - mid)
      }
      max(k, na.rm = TRUE)
    }"""
    other = "f <- function(xs) {\n  d <- sweep(as.matrix(xs), 2, mean(xs))\n  colSums(abs(d))\n}"
    works = {"ada": cells(original), "bo": cells(other), "cy": cells(copy)}
    best, second, _ = similar_pairs(tiny.model_copy(update={"language": "r"}), works.items())
    assert (best.a, best.b) == ("ada", "cy")
    assert best.similarity > 0.8 > 0.3 > second.similarity
