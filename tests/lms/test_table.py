import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.lms.table import MAX_TABLE_BYTES, BadTable, read_table

NAMES = ["Zoë Müller", "Quill, Ada", "José Ñ", 'Al "Bo" O’Neil', "a;b", "two\nlines", "17,50", ""]
ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


@settings(max_examples=150)
@given(
    body=st.lists(st.lists(st.sampled_from(NAMES), min_size=3, max_size=3), min_size=1, max_size=6),
    form=st.sampled_from([*ENCODINGS, ("", "cp1252")]),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    value=st.sampled_from(NAMES),
)
def test_a_table_is_written_back_as_it_was_saved(body, form, separator, ending, quoting, value):
    rows = [["Prénom", "Grade", "Note"], *body]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    data = (form[0] + text.getvalue()).encode(form[1])

    table = read_table("sheet.csv", data)
    assert table.rows == rows
    assert table.to_bytes({}) == data

    rows[1][1] = value
    changed = table.to_bytes({(1, 1): value}).decode(form[1]).removeprefix(form[0])
    assert list(csv.reader(io.StringIO(changed, newline=""), delimiter=separator)) == rows


@pytest.mark.parametrize("name", ["李明", "Ðặng Thị", "Ольга", "محمد", "Łukasz Żółć", "ь", "bhÖb"])
def test_utf8_is_never_taken_for_another_encoding(name):
    assert read_table("r.csv", f"id,name\n1,{name}\n".encode()).rows[1] == ["1", name]


def test_only_the_changed_cell_differs():
    table = read_table("s.csv", b'"a b",c,"d"\r\n"x ""y""",,z\nshort')
    changed = table.to_bytes({(1, 1): "17,5", (2, 2): "3"})
    assert changed == b'"a b",c,"d"\r\n"x ""y""","17,5",z\nshort,,3'


def test_the_header_is_found_under_a_title_and_empty_rows_are_passed_over():
    table = read_table("r.csv", b"Class list, spring\n\n Name ;E-mail\nAda;a@x\n;\n\nBo\n")
    header = table.header(lambda cells: "name" in cells)
    assert [table.cell(row, 1) for row in table.below(header)] == ["a@x", ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04rest", "Save it as CSV"),
        (b"\x00\x81\x8d\xff\x00", "not text"),
        (b'a,b\n1,"never closed\n2,3\n', "row 2: a quotation mark"),
        (b"a" * (MAX_TABLE_BYTES + 1), "over the limit of 20 MB"),
    ],
    ids=["empty", "workbook", "binary", "quote", "huge"],
)
def test_a_file_that_is_no_table_is_refused_by_cause(data, message):
    with pytest.raises(BadTable, match=message):
        read_table("r.csv", data)
