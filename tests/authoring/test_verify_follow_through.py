from support import TINY_TESTS, write_course

from grader.cli import main


def test_verify_notices_an_answer_that_builds_on_another_unannounced(tmp_path, capsys):
    write_course(tmp_path, TINY_TESTS.replace(', builds_on=["Q1"]', ""))
    assert main(["verify", "--course", str(tmp_path), "--no-mutants"]) == 0
    assert "answer to Q2 uses its answer to Q1" in capsys.readouterr().out
