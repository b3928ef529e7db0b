"""The tiny assignment with a third question, marked by hand, and a mistake in its test of Q2."""

import csv
import html
import io
import json
import re

from service.harness import work
from support import QUADRUPLE, TINY_QUESTIONS, TINY_TESTS, cell, write_course

STAFF_PAGES = "/staff/assignments/tiny"
QUESTIONS = f"""{TINY_QUESTIONS}
[[questions]]
id = "Q3"
title = "Plot the growth, and explain it"
marks = 4
manual = true
cells = ["plot", "why"]
rubric = [
    {{ text = "The plot is right and labelled", marks = 1 }},
    {{ text = "Explains that doubling twice is four times", marks = 3 }},
    {{ text = "I don't know", marks = 0.6, alone = true }},
]
"""
PLOT, EXPLAINS, DONT_KNOW = 1, 2, 3
TOO_STRICT = '    expect(type(student.quadruple(x)) is int, "That is not a whole number.")\n'
# Right, but it fails the test until that is mended.
AS_FLOAT = "def quadruple(x):\n    return 4.0 * x"


def write_marking_course(folder, setup="import math", settings=""):
    write_course(folder, TINY_TESTS + TOO_STRICT, settings, QUESTIONS, setup)
    template = folder / "templates/tiny/tiny.ipynb"
    document = json.loads(template.read_text())
    document["cells"] += _third("# YOUR PLOT HERE", "YOUR ANSWER HERE")
    template.write_text(json.dumps(document))
    return folder


def mend_test(course):
    (course / "hidden_tests/tiny/test_tiny.py").write_text(TINY_TESTS)


def answers(why="Twice twice.", quadruple=QUADRUPLE, plot="x = 1", **others):
    return work(quadruple=quadruple, added=_third(plot, why), **others)


def _third(plot, why):
    return [
        cell(
            "## Question 3 [4 marks]\nPlot $f(x) = 2(2x)$, and explain it.", "q3-text", "markdown"
        ),
        cell(plot, "plot", tags=["answer"]),
        cell(why, "why", "markdown", tags=["answer"]),
    ]


def mark(client, id, *items, revision=0, **fields):
    form = {"item": list(items), "revision": revision, **fields}
    return client.post(f"/staff/submissions/{id}/marking?question=Q3", data=form)


def read_marks(text):
    return {row["submission"].split("@")[0]: row for row in csv.DictReader(io.StringIO(text))}


def exported(client):
    return read_marks(client.get(f"{STAFF_PAGES}/marks.csv").raise_for_status().text)


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def apply_regrade(client):
    token = re.search(r'name="token" value="(\w+)"', client.get(f"{STAFF_PAGES}/regrade").text)[1]
    return client.post(f"{STAFF_PAGES}/regrade/apply", data={"token": token})
