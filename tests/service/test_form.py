"""The bundled ca1, through the form, in a browser."""

import pytest
from playwright.sync_api import expect
from service.harness import Server
from support import ROOT, ca1

WRONG_Q5 = "def regression_error(targets, preds):\n    return 0.0"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("practice") / "data", "--course", ROOT) as server:
        yield server


def submit(page, server, data, name="ca1.ipynb"):
    page.goto(server.url)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label("Drop your notebook").set_input_files(file)
    page.get_by_role("button", name="Submit").click()


@pytest.mark.parametrize(
    ("data", "total", "lost"),
    [
        (ca1(), 101, []),
        (ca1(q5=WRONG_Q5), 99, ["Q5 0 / 2"]),
        ((ROOT / "templates/ca1/ca1.ipynb").read_bytes(), 0, None),
    ],
    ids=["solved", "partly wrong", "blank"],
)
def test_the_result_fills_in_by_itself(page, server, data, total, lost):
    submit(page, server, data)
    expect(page.get_by_role("heading", name="Receipt")).to_be_visible()
    expect(page.locator(".total")).to_have_text(f"{total} / 101", timeout=180_000)
    if lost is not None:
        expect(page.locator(".chips .badge:not(.good)")).to_have_text(lost)


@pytest.mark.parametrize("name", ["ca1.ipynb", "essay.pdf"])
def test_a_pdf_is_named_as_the_cause(page, server, name):
    submit(page, server, b"%PDF-1.7\n", name)
    expect(page.locator("main")).to_contain_text("is a PDF")
    expect(page.locator("main")).not_to_contain_text("Traceback")
    expect(page.locator("main")).not_to_contain_text("/ 101")
