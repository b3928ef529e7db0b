"""The pytest plugin: collects an assignment's tests once, then runs any of them on request."""

import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from pydantic import ValidationError

from grader.course.native import PUBLIC_CHECKS
from grader.errors import CourseError
from grader.marking.attempt import Attempt
from grader.model import Assignment, Check
from grader.runtime.remote import OwnFault, Remote
from grader.submission.plan import asked_for

_UNUSED_PLUGINS = """
    cacheprovider capture doctest faulthandler junitxml logging pastebin stepwise threadexception
    unraisableexception unittest warnings
"""


def _import_conftest(path: Path) -> ModuleType:
    """Pytest's own search would also load those of the folders above."""
    spec = importlib.util.spec_from_file_location("conftest", path)
    assert spec and spec.loader
    module = sys.modules["conftest"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Suite:
    def __init__(self, assignment: Assignment, serve: Callable[["Suite"], None]) -> None:
        self.checks: list[Check] = []
        self._assignment = assignment
        self._serve = serve
        self._public_dir = assignment.template_dir / PUBLIC_CHECKS
        self._items: dict[str, list[pytest.Function]] = {}
        self._problems: list[str] = []
        self._conftests: dict[str, ModuleType] = {}
        self._errors: list[BaseException] = []
        self._finished = 0
        self._attempt: Attempt

    def open(self) -> None:
        """Collects the tests, and calls `serve` with pytest's session still open."""
        tests = self._assignment.tests_dir
        folders = [str(path) for path in dict.fromkeys([self._public_dir, tests]) if path.is_dir()]
        sys.path += folders
        sys.dont_write_bytecode = True
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            os.environ.pop(name, None)
        options = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        options += ["-qq", "-c", os.devnull, "--import-mode=importlib", "--noconftest"]
        options += [f"--rootdir={os.path.commonpath(folders)}", "--continue-on-collection-errors"]
        for path in filter(Path.exists, (Path(folder, "conftest.py") for folder in folders)):
            try:
                self._conftests[str(path)] = _import_conftest(path)
            except Exception as error:
                raise CourseError(self._locate(error, path)) from error
        pytest.main([*options, *folders], plugins=[self])
        raise CourseError(self._problems[0] if self._problems else f"pytest cannot run {tests}.")

    def run(self, check_id: str, attempt: Attempt) -> BaseException | None:
        """Returns what stopped the test. None means that each of its cases ran to its end."""
        self._attempt, self._errors, self._finished = attempt, [], 0
        for item in self._items[check_id]:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            if self._errors:
                return self._errors[0]
        ran = self._finished == len(self._items[check_id])
        return None if ran else RuntimeError("the test did not run")

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "marks: the question that a test marks")
        # Under its path, a conftest's fixtures serve only its own folder.
        for path, module in self._conftests.items():
            config.pluginmanager.register(module, path)

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._problems.append(self._locate(call.excinfo.value, node.path))

    def _locate(self, error: BaseException, path: Path | None = None) -> str:
        error = error.__cause__ or error
        folders = (str(self._assignment.tests_dir), str(self._public_dir))
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{f.filename}:{f.lineno}" for f in frames if f.filename.startswith(folders)]
        if isinstance(error, SyntaxError):
            return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
        return f"{places[-1] if places else path}: {type(error).__name__}: {error}"

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            for item in session.items:
                assert isinstance(item, pytest.Function)
                self._declare(item)
            if not self._problems:
                self._serve(self)
        except CourseError as error:
            self._problems.append(str(error))
        return True

    def _declare(self, item: pytest.Function) -> None:
        code = inspect.unwrap(item.function).__code__
        location = f"{code.co_filename}:{code.co_firstlineno}"
        marker = item.get_closest_marker("marks")
        if marker is None:
            raise CourseError(f"{location}: {item.originalname} has no @marks(...).")
        fields = dict(marker.kwargs)
        if fields["functions"] is None:
            asked = [asked_for(cells) for cells in self._assignment.notebooks.values()]
            is_function = any(fields["question"] in names for names in asked)
            fields["functions"] = [fields["question"]] * is_function
        title = (inspect.getdoc(item.function) or "").partition("\n")[0]
        public = self._public_dir in item.path.parents
        try:
            check = Check(**fields, title=title or fields["id"], public=public, location=location)
        except ValidationError as error:
            problem = error.errors()[0]
            raise CourseError(f"{location}: {problem['loc'][0]}: {problem['msg']}") from error
        known = {"request", *item._fixtureinfo.name2fixturedefs}
        for unknown in sorted(set(item.fixturenames) - known):
            raise CourseError(f"{location}: there is no fixture named {unknown}.")
        if public and "reference" in item.fixturenames:
            raise CourseError(f"{location}: a public check cannot use the reference.")
        if check not in self.checks:
            self.checks.append(check)
        self._items.setdefault(check.id, []).append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        """Keeps the exception itself. Pytest's own report of it takes longer than most tests."""
        if call.excinfo:
            error, origin = call.excinfo.value, call.excinfo.traceback[-1].frame.f_globals
            in_pytest = origin.get("__name__", "").startswith("_pytest.")
            if call.when != "call" and in_pytest and isinstance(error, AssertionError):
                error = OwnFault(f"pytest failed one of its own checks: {error}")
            self._errors.append(error)
        self._finished += call.when == "call" and not call.excinfo
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        # Without logging, since the terminal's reporter would keep every report for ever.
        from _pytest.runner import runtestprotocol

        runtestprotocol(item, log=False)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        """A mishap is no Exception, so pytest would stop half-way, and spoil the next test."""
        for finalizers, _ in item.session._setupstate.stack.values():
            finalizers[:] = [partial(self._finalize, each) for each in finalizers]

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        """Likewise, it would never tear down a fixture whose set-up met a mishap."""
        try:
            return (yield)
        except BaseException as error:
            failure = error, error.__traceback__
            fixturedef.cached_result = None, fixturedef.cache_key(request), failure
            raise

    def _finalize(self, finalizer: Callable[[], object]) -> None:
        try:
            finalizer()
        except BaseException as error:
            self._errors.append(error)

    @pytest.fixture
    def student(self) -> Iterator[Remote]:
        yield self._attempt.student
        self._attempt.end_case()

    @pytest.fixture
    def reference(self) -> Remote:
        return self._attempt.reference

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        case = request.node.name.partition("[")[2]
        return np.random.default_rng(self._attempt.seed_for(f"data {case}"))
