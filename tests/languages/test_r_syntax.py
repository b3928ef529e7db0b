import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import need

from grader.submission import source

PIECES = [
    *"(){}[],;\n\n+-=!$'\"#`\\",
    " x ",
    " 1 ",
    "<-",
    "function(a)",
    "if (a)",
    " else ",
    "%in%",
]


def outline(text):
    return [
        (s.lines.start, s.lines.stop - 1, s.kind, *sorted(s.binds))
        for s in source.statements(text, "r")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "f.g = function(x)\n{\n  if (x) 1\n  else 2\n}\nf.g(1)",
            [(1, 5, "definition", "f.g"), (6, 6, "action")],
        ),
        (
            "a <- b <- 1 +\n  2 # (\n3 -> c",
            [(1, 2, "assignment", "a", "b"), (3, 3, "assignment", "c")],
        ),
        (
            "`a b` <- \\(x) r'(')'; d$e[[1]][, 2] <- '\n'",
            [(1, 1, "definition", "a b"), (1, 2, "assignment")],
        ),
        ("suppressMessages(library('MASS'))\nplot(x, y = 2)", [(1, 1, "import"), (2, 2, "action")]),
        ("f <- function() {\n  a b\n}\ng <- 1", [(1, 3, "broken"), (4, 4, "assignment", "g")]),
        ("f <- function() {\n  a\ng <- 1", [(1, 2, "broken"), (3, 3, "assignment", "g")]),
    ],
)
def test_statements(text, expected):
    assert outline(text) == expected


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_statements_within_its_lines(text):
    for statement in source.statements(text, "r"):
        assert 1 <= statement.lines.start < statement.lines.stop <= text.count("\n") + 2


def test_it_agrees_with_rs_own_parser_on_rs_own_code():
    program = """
        files <- Sys.glob(file.path(R.home(), "library", "*", "demo", "*.R"))
        texts <- c(lapply(files, readLines), lapply(mget(lsf.str("package:stats")[1:200],
                   getNamespace("stats")), deparse))
        cat(jsonlite::toJSON(unname(lapply(texts, function(lines) list(lines,
            lapply(attr(parse(text = lines, keep.source = TRUE), "srcref"), `[`, c(1, 3)))))))
    """
    output = subprocess.check_output([need("Rscript"), "-"], input=program, text=True)
    cases = json.loads(output)
    assert len(cases) >= 200
    for lines, spans in cases:
        found = outline("\n".join(lines))
        assert [list(each[:2]) for each in found] == spans
        assert all(each[2] != "broken" for each in found)


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("library('a', quietly = TRUE)", ["a"]),
        ("suppressMessages({\n  library(a)\n  library(b)\n})", ["a", "b"]),
        ("require(a); library(name, character.only = TRUE)", []),
    ],
)
def test_the_packages_that_a_cell_cannot_do_without(code, needed):
    assert [name for part in source.statements(code, "r") for name in part.modules] == needed
