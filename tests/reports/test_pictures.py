import base64

from support import cell, notebook

from grader.model import Submission
from grader.reports import markup, pictures

DATA = base64.b64encode(b"picture" * 5000).decode()


def shown(make_result, source, attachments=None, **beside):
    work = notebook(cell(source, kind="markdown") | {"attachments": attachments})
    files = {"work/tiny.ipynb": work} | {f"work/{name}.png": data for name, data in beside.items()}
    result = make_result(cells=[("markdown", source, [])])
    result = pictures.with_pictures(result, lambda: Submission(name="ada", files=files))
    return markup.markdown(result.cells[0].source)


def test_attachments_and_pictures_beside_the_notebook_are_shown(make_result):
    source = '![a](attachment:my%20plot.png) <img width=5 src="./fig.png">'
    attached = {"my plot.png": {"image/png": [DATA[:76] + "\n", DATA[76:]]}}
    html = shown(make_result, source, attached, fig=b"picture" * 5000)
    assert html.count(f'src="data:image/png;base64,{DATA}"') == 2


def test_an_attachment_that_is_no_plain_picture_is_left_out(make_result):
    attached = {"a": {"image/svg+xml": DATA}, "b": {"image/png": '")<script>'}, "c": 5}
    html = shown(make_result, "![](attachment:a) ![](attachment:b) ![](attachment:c)", attached)
    assert html.count("<img") == 3 and "src" not in html and "script" not in html


def test_one_picture_cannot_fill_a_page_by_repetition(make_result, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_INLINED", 100_000)
    assert shown(make_result, "![](fig.png)" * 50, fig=b"picture" * 5000).count("src=") == 3


def test_r_is_highlighted_as_r():
    assert '<span class="kr">function</span>' in markup.highlight("f <- function(x) x", "r")
