import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import submission

from grader.policy import Penalty
from grader.reports import markup
from grader.reports.exports import feedback_page
from grader.reports.pages import environment

SCRIPT = "<script>document.title='ran'</script>"
ELSEWHERE = "https://elsewhere.invalid/x.png"


def shown(data):
    return [{"output_type": "display_data", "data": data}]


def staff_view(result):
    source = '{% from "submission.html" import submission_view %}{{ submission_view(result) }}'
    return environment().from_string(source).render(result=result)


def test_staff_detail_is_only_on_the_staff_page(tiny, make_result):
    result = make_result(detail="HIDDEN-INPUT", Q1=("failed", "Too small."))
    feedback = feedback_page(tiny, result).decode()
    assert "Too small." in feedback
    assert "HIDDEN-INPUT" not in feedback
    assert staff_view(result).count("HIDDEN-INPUT") == 3


def test_no_mark_is_not_shown_as_zero(tiny, make_result):
    result = make_result().model_copy(update={"score": None, "status": "needs_review"})
    assert "not a mark of zero" in feedback_page(tiny, result).decode()


def test_checks_that_carry_no_marks_are_counted_and_a_failure_is_not_green(tiny, engine, page):
    result = engine.grade(tiny, submission("def double(x):\n    return x"), public=True)
    page.set_content(feedback_page(tiny, result).decode())
    assert page.inner_text(".total") == "0 of 1 check passed"
    assert page.inner_text(".question.bad > summary .badge") == "0 of 1 passed"


def test_feedback_itemises_penalties_and_fits_a_phone(tiny, make_result, page):
    result = make_result("n" * 300, [("code", "x = " + "1" * 500, [])], Q1=("failed", "word" * 100))
    page.set_viewport_size({"width": 360, "height": 700})
    page.set_content(feedback_page(tiny, result, [Penalty("late", "1 day late", 0.5)]).decode())
    assert page.inner_text(".total") == "2.5 / 5"
    assert page.inner_text(".penalties").split("\n")[-1] == "1 day late\t−0.5"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_student_markup_neither_runs_nor_fetches_even_without_a_policy(make_result, page):
    html = (
        f"<b>kept</b>{SCRIPT}<img src=x onerror=\"document.title='ran'\"><img src='{ELSEWHERE}'>"
        f"<style>body{{display:none}}</style><iframe src='{ELSEWHERE}'></iframe><form></form>"
        f"<svg onload=\"document.title='ran'\"></svg><a href='javascript:alert(1)'>link</a>"
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{SCRIPT}</svg>'
    maths = r"$\frac{a}{b}$ $\text{<img src=x onerror=alert(1)>}$ $\href{javascript:alert(1)}{x}$"
    cells = [
        ("markdown", f"# Title\n\n{maths} ![]({ELSEWHERE})\n\n{html}", []),
        ("code", SCRIPT, shown({"text/html": html}) + shown({"image/svg+xml": svg})),
        ("code", "x", shown({"image/png": f'">{SCRIPT}'})),
        ("code", "x", shown({"application/javascript": "document.title='ran'"})),
        ("raw", SCRIPT, [{"output_type": "stream", "text": SCRIPT}]),
    ]
    requests = []
    page.route("**/*", lambda route: (requests.append(route.request.url), route.abort()))
    page.set_content(staff_view(make_result(SCRIPT, cells, SCRIPT, Q1=("failed", SCRIPT))))
    assert (page.title(), requests) == ("", [])
    assert page.locator("script, style, iframe, form, svg, [onerror], [href^=java]").count() == 0
    assert page.locator("b:text('kept')").count() == page.locator("mfrac").count() + 1
    assert page.locator("img[src^='data:image/svg']").evaluate("image => image.naturalWidth") == 9


@pytest.mark.parametrize(
    "source", ["$a_1$", "so $$a_1$$ is", "$$\na_1\n$$", "\\begin{align}a_1&=2\\end{align}"]
)
def test_maths_becomes_mathml(source):
    assert "<msub>" in markup.markdown(source)


def test_bad_latex_is_shown_as_it_was_typed():
    assert r"<code>\left( x^</code>" in markup.markdown(r"$\left( x^$")


@pytest.mark.parametrize(
    "source",
    [
        "<p>" + "".join(f"<b id={number}>" for number in range(500)) + "<p>x" * 500,
        f"[a]: data:image/png;base64,{'A' * 5000}\n\n" + "![a] " * 100,
        r"$\newcommand{\d}[1]{#1#1}" + r"\d{" * 12 + "x" + "}" * 12 + "$",
    ],
    ids=["tags left open", "references", "macros"],
)
def test_short_markdown_cannot_expand_into_a_huge_page(source):
    assert len(markup.markdown(source)) < 3 * len(source)


def test_huge_text_is_cut_with_a_notice():
    assert markup.highlight("<" * 300_000).endswith("and 100,000 more characters")


ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text("<script>$\\{}_\ud800\x1b[m"),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["text/html", "text/latex", "image/svg+xml", "x"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(kind=st.sampled_from(["stream", "error", "display_data"]), value=ANY_JSON)
def test_any_output_is_safe_to_show(kind, value):
    fields = dict.fromkeys(["text", "data", "traceback", "ename"], value)
    assert "<script" not in markup.output({"output_type": kind, **fields})
