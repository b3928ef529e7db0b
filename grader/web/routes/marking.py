"""Marking by hand: a question across the class, its rubric, its gallery, and one answer."""

import statistics
from collections import Counter, defaultdict
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from grader.model import Assignment, Question
from grader.reports.pages import cells_to_mark
from grader.service import hand_marks, rubrics, runs, viewing
from grader.service.core import Service
from grader.service.errors import Invalid, NotFound
from grader.service.hand_marks import Answer
from grader.service.rubrics import Outdated
from grader.service.standing import Class
from grader.service.tables import State, Submission, User
from grader.service.terms import terms_of
from grader.web import links
from grader.web.access import Staff, TheService
from grader.web.fields import Count
from grader.web.forms import MarkForm, RubricForm
from grader.web.pages import page, redirect

router = APIRouter(prefix="/staff")

GALLERY_PAGE = 24


@router.get("/assignments/{name}/marking")
def show_questions(request: Request, service: TheService, _: Staff, name: str) -> Response:
    with service.database.read() as session:
        whole = Class(session, terms_of(session, service.assignment(name)))
        total, left = hand_marks.progress(whole)
    return page(request, "staff/questions.html", terms=whole.terms, total=total, left=left)


@router.get("/assignments/{name}/question")
def show_question(
    request: Request, service: TheService, _: Staff, name: str, question: str, item: Count = 0
) -> Response:
    return _question_page(request, service, service.assignment(name), question, item=item)


@router.post("/assignments/{name}/question/rubric")
def change_rubric(
    request: Request,
    service: TheService,
    user: Staff,
    name: str,
    question: str,
    form: Annotated[RubricForm, Form()],
) -> Response:
    assignment = service.assignment(name)
    asked = rubrics.question_of(assignment, question, manual=True)
    try:
        with service.database.write() as session:
            rubrics.change(session, user, assignment, asked, form.items(), form.revision)
    except Invalid as error:
        status = 409 if isinstance(error, Outdated) else 422
        return _question_page(request, service, assignment, question, status, str(error), form)
    done = "The rubric is saved, and every mark follows it."
    return redirect(request, links.question(name, question), done)


@router.post("/assignments/{name}/question/next")
def start_marking(
    request: Request, service: TheService, user: Staff, name: str, question: str
) -> Response:
    assignment = service.assignment(name)
    asked = rubrics.question_of(assignment, question, manual=True)
    return _go_on(request, service, user, assignment, asked, "unmarked")


@router.post("/assignments/{name}/question/names")
def show_names(
    request: Request, _: Staff, name: str, question: str, shown: Annotated[bool, Form()]
) -> Response:
    request.session["names"] = shown
    return redirect(request, links.question(name, question))


@router.get("/assignments/{name}/gallery")
def show_gallery(
    request: Request, service: TheService, _: Staff, name: str, question: str, start: Count = 0
) -> Response:
    assignment = service.assignment(name)
    asked = rubrics.question_of(assignment, question)
    with service.database.read() as session:
        whole = Class(session, terms_of(session, assignment))
        every = (hand_marks.answers if asked.manual else hand_marks.works)(whole, question)
        tiles = []
        for answer in every[start : start + GALLERY_PAGE]:
            run = session.get_one(Submission, answer.submission_id).run
            result = runs.result_of(session, run)
            own = next((each for each in result.questions if each.id == question), None)
            score = own.score if own and answer.score is None else answer.score
            cells = cells_to_mark(assignment, result, question)
            tiles.append((answer._replace(score=score), cells))
    paging = {"start": start, "size": GALLERY_PAGE, "count": len(every)}
    values = {"terms": whole.terms, "question": asked, "tiles": tiles, "named": _named(request)}
    return page(request, "staff/gallery.html", 200, **values, **paging)


@router.get("/submissions/{id}/marking")
def show_answer(
    request: Request, service: TheService, user: Staff, id: str, question: str, whole: bool = False
) -> Response:
    return _answer_page(request, service, user, id, question, everything=whole)


@router.post("/submissions/{id}/marking")
def mark_answer(
    request: Request,
    service: TheService,
    user: Staff,
    id: str,
    question: str,
    form: Annotated[MarkForm, Form()],
) -> Response:
    try:
        with service.database.write() as session:
            work, assignment, asked = _answer(service, session, user, id, question)
            given = form.choice(), form.replacing or form.revision, form.new_item()
            hand_marks.save(session, user, assignment, asked, work, *given)
    except Invalid as error:
        status = 409 if isinstance(error, Outdated) else 422
        return _answer_page(request, service, user, id, question, status, str(error), form)
    if form.then == "stay":
        return redirect(request, links.answer(id, question), "Saved.")
    return _go_on(request, service, user, assignment, asked, form.then, work)


def _named(request: Request) -> bool:
    return bool(request.session.get("names"))


def _answer(
    service: Service, session: Session, user: User, id: str, question: str
) -> tuple[Submission, Assignment, Question]:
    work = viewing.find(service, session, user, id)
    assignment = service.assignment(work.assignment)
    if work.dry_run or work.user_id is None or work.run.state != State.DONE:
        raise NotFound("Only an attempt that has been graded can be marked by hand.")
    return work, assignment, rubrics.question_of(assignment, question, manual=True)


def _go_on(
    request: Request,
    service: Service,
    user: User,
    assignment: Assignment,
    question: Question,
    where: Literal["unmarked", "previous", "next"],
    after: Submission | None = None,
) -> Response:
    with service.database.read() as session:
        every = hand_marks.answers(Class(session, terms_of(session, assignment)), question.id)
    here, checksum = (after.id, after.upload.checksum) if after else ("", "")
    here = next((each.submission_id for each in every if each.checksum == checksum), here)
    earlier = [each for each in every if each.submission_id < here]
    later = [each for each in every if each.submission_id > here]
    found: Answer | None
    if where == "unmarked":
        waiting = [each for each in later + earlier if each.score is None]
        with service.database.write() as session:
            found = hand_marks.take_next(session, user, assignment, question, waiting)
    else:
        found = next(iter(later if where == "next" else reversed(earlier)), None)
    if found:
        return redirect(request, links.answer(found.submission_id, question.id))
    left = sum(each.score is None for each in every)
    done = f"Every answer to {question.id} is marked." if not left else f"Still to mark: {left}."
    if left and where == "unmarked":
        done += " Each is open with another marker, or was just passed over."
    return redirect(request, links.question(assignment.name, question.id), done)


def _answer_page(
    request: Request,
    service: Service,
    user: User,
    id: str,
    question: str,
    status: int = 200,
    problem: str = "",
    typed: MarkForm | None = None,
    everything: bool = False,
) -> Response:
    with service.database.read() as session:
        work, assignment, asked = _answer(service, session, user, id, question)
        seen = viewing.view(service, session, user, id)
        result, remarks = viewing.marked_result(session, seen)
        saved = hand_marks.of_submission(session, work).get(question)
        every = hand_marks.answers(Class(session, seen.terms), question)
        place = next((at for at, e in enumerate(every) if e.checksum == work.upload.checksum), None)
        return page(
            request,
            "staff/answer.html",
            status,
            problem=problem,
            terms=seen.terms,
            question=asked,
            submission=work,
            result=result,
            cells=cells_to_mark(assignment, result, question),
            everything=everything,
            pdfs=viewing.pdfs_of(session, work),
            rubric=rubrics.of_assignment(session, assignment)[question],
            saved=saved,
            stored=hand_marks.choice_in(saved),
            choice=typed.choice() if typed else hand_marks.choice_in(saved),
            typed=typed,
            override=question in remarks.questions and remarks.questions[question].override,
            rival=hand_marks.open_with(session, user, work, question),
            comments=hand_marks.common_comments(session, assignment, question),
            answers=every,
            place=place,
            left=sum(each.score is None for each in every),
            named=_named(request),
        )


def _question_page(
    request: Request,
    service: Service,
    assignment: Assignment,
    question: str,
    status: int = 200,
    problem: str = "",
    typed: RubricForm | None = None,
    item: int = 0,
) -> Response:
    asked = rubrics.question_of(assignment, question, manual=True)
    with service.database.read() as session:
        whole = Class(session, terms_of(session, assignment))
        rubric = rubrics.of_assignment(session, assignment)[question]
        marked = hand_marks.of_question(session, assignment, question)
    every = hand_marks.answers(whole, question)
    given = [(answer, marked.get(answer.checksum)) for answer in every]
    kept = typed if status != 409 else None
    by_marker = defaultdict(list)
    for _, mark in given:
        if mark and (score := rubric.score(mark.choice)) is not None:
            by_marker[mark.marker].append(score)
    return page(
        request,
        "staff/question.html",
        status,
        problem=problem,
        terms=whole.terms,
        question=asked,
        rubric=rubric,
        items=kept.rows() if kept else rubric.items,
        revision=(kept or rubric).revision,
        uses=Counter(number for _, mark in given if mark for number in mark.choice.items),
        markers=[(who, len(s), statistics.fmean(s)) for who, s in sorted(by_marker.items())],
        given=[(a, mark) for a, mark in given if not item or (mark and item in mark.choice.items)],
        item=next((each for each in rubric.items if each.number == item), None),
        count=len(every),
        left=sum(answer.score is None for answer in every),
        named=_named(request),
    )
