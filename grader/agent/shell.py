"""IPython, set up once in the warm server to run a student's cells with nobody at the keyboard."""

import ast
import base64
import subprocess
import sys
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.agent.bans import Bans
from grader.agent.errors import CELL_FILE, NoKeyboard, readable_traceback
from grader.agent.figures import Figures
from grader.agent.names import Names
from grader.agent.outputs import Outputs, Stream
from grader.agent.progress import Progress


def _as_text(data: dict[str, Any]) -> dict[str, Any]:
    return {
        mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for mime, value in data.items()
    }


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        self.shell.outputs.display(_as_text(data))

    def clear_output(self, wait: bool = False) -> None:
        """Staff see everything that the cell showed."""


class _LastValue(DisplayHook):
    shell: Any

    def __call__(self, result: Any = None) -> None:
        if result is not None and not self.semicolon_at_end_of_expression(self.shell.source):
            data, _ = self.compute_format_data(result)
            self.shell.outputs.display(_as_text(data), "execute_result")
            self.shell.last_value = str(data.get("text/plain"))[:200]


class _Compiler(CachingCompiler):
    filename = CELL_FILE
    bans: Bans

    def __call__(self, source: Any, *arguments: Any, **keywords: Any) -> CodeType:
        code = super().__call__(source, *arguments, **keywords)
        if self.bans.installed and isinstance(source, ast.AST):
            return self.bans.compiled(source, code, self.flags)
        return code

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.filename


class Shell(InteractiveShell):
    compile: Any
    progress: Progress

    def __init__(self, **options: Any) -> None:
        self.outputs = Outputs()
        self.figures = Figures(self.outputs)
        self.bans = Bans()
        self.source = ""
        self.go_on = True
        self.last_value: str | None = None
        self.errors: list[dict[str, Any]] = []
        config = Config({"HistoryManager": {"enabled": False}})
        super().__init__(
            config=config,
            displayhook_class=_LastValue,
            display_pub_class=_Publisher,
            compiler_class=_Compiler,
            **options,
        )
        self.compile.bans = self.bans
        self.names = Names(self.user_ns)

    def capture_streams(self) -> None:
        sys.stdout = Stream("stdout", self.outputs)
        sys.stderr = Stream("stderr", self.outputs)

    async def run_step(self, source: str, label: str, cell: str, go_on: bool) -> bool:
        """Returns whether every statement ran, which holds even if errors have been silenced."""
        self.source, self.go_on, self.errors, self.last_value = source, go_on, [], None
        self.compile.filename = CELL_FILE + label
        self.figures.cell = cell
        self.progress.new_cell()
        self.progress.move_to(0)
        code, failure = source, None
        try:
            # IPython drops leading blank lines, which would shift every line number.
            blank = len(source) - len(source.lstrip())
            code = "\n" * source.count("\n", 0, blank) + self.transform_cell(source)
        except Exception:
            failure = sys.exc_info()
        result = await self.run_cell_async(
            source, transformed_cell=code, preprocessing_exc_tuple=failure
        )
        try:
            self.figures.show()
        except Exception:
            self.showtraceback()
        self.progress.move_to(0)
        return bool(result.success)

    async def run_ast_nodes(  # type: ignore[override]
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        **rest: Any,
    ) -> bool:
        """Goes on after an error, so that a failed Drive mount does not lose what follows it."""
        failed = False
        for node in nodelist:
            self.progress.move_to(node.lineno)
            shown = interactivity if node is nodelist[-1] else "none"
            failed |= bool(await super().run_ast_nodes([node], cell_name, shown, **rest))
            self.names.after_statement()
            if failed and not self.go_on:
                break
        return failed

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error is None:
            return
        name, text = type(error).__name__, str(error).replace(CELL_FILE, "")[:2000]
        content = {"ename": name, "evalue": text, "traceback": readable_traceback(error)}
        self.errors.append({"name": name, "text": text, "line": self.progress.line})
        self.outputs.error(content)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def system_piped(self, cmd: str) -> None:
        """IPython's own wants a terminal device."""
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            while process.stdout and (text := process.stdout.read(8192)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    system = system_piped


def refuse_input(*_: Any, **__: Any) -> str:
    raise NoKeyboard("input() cannot be answered while a notebook is being marked")
