import pytest

from grader.model import CellResult, CheckResult, QuestionResult, Result


@pytest.fixture
def make_result(tiny):
    """A result for the tiny assignment. Each failure is a test's (outcome, message)."""

    def make(name="ada", cells=(), detail="", **failures):
        questions = []
        for question in tiny.questions:
            outcome, message = failures.get(question.id, ("passed", ""))
            marks = {"score": question.marks * (outcome == "passed"), "max_score": question.marks}
            test = CheckResult(
                id=question.id, title="T", outcome=outcome, message=message, detail=detail, **marks
            )
            questions.append(QuestionResult(id=question.id, tests=[test], cells=["c0"], **marks))
        return Result(
            assignment=tiny.name,
            submission=name,
            status="graded",
            score=sum(question.score for question in questions),
            max_score=tiny.max_score,
            questions=questions,
            cells=[
                CellResult(
                    label=f"c{at}", notebook="tiny.ipynb", kind=kind, source=text, outputs=out
                )
                for at, (kind, text, out) in enumerate(cells)
            ],
            assignment_version=tiny.version,
            detail=detail,
        )

    return make
