"""The staff's addresses. A question's id can hold a slash, so it is never in a path."""

from urllib.parse import quote


def assignment(name: str, page: str = "") -> str:
    return f"/staff/assignments/{quote(name, safe='')}{page and '/'}{page}"


def question(name: str, id: str, page: str = "question") -> str:
    return f"{assignment(name, page)}?question={quote(id, safe='')}"


def answer(submission_id: str, question: str) -> str:
    return f"/staff/submissions/{submission_id}/marking?question={quote(question, safe='')}"


def in_submission(submission_id: str, question: str = "") -> str:
    """That question, opened."""
    part = f"?question={quote(question, safe='')}#here" if question else ""
    return f"/submissions/{submission_id}{part}"
