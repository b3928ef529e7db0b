"""What `grader verify` prints."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.authoring.verify import KINDS, Proof
from grader.reports.terminal import safe_text


def print_proof(name: str, proof: Proof, console: Console) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column("Test", overflow="fold")
    for heading in ("marks", *KINDS):
        table.add_column(heading.capitalize(), justify="right")
    for check in proof.checks:
        counts = [_count(proof, check.id, kind) for kind in KINDS]
        table.add_row(safe_text(check.id), str(check.marks), *counts)
    seeds = f"{proof.seeds} seed" + "s" * (proof.seeds > 1)
    console.print(safe_text(f"{name}: answers judged rightly, over {seeds}", "bold"), table, "")
    lines = [safe_text("advice: ", "yellow") + safe_text(text) for text in proof.advice]
    if proof.mutants:
        caught = proof.mutants - len(proof.survivors)
        lines.append(
            Text(f"The tests caught {caught} of {proof.mutants} mutants of the reference.")
        )
    lines += [safe_text("survivor: ", "yellow") + safe_text(text) for text in proof.survivors]
    for text, result in sorted(proof.examples.items(), key=lambda pair: pair[0]):
        often = f" (on {proof.counts[text]} of {seeds})" if proof.seeds > 1 else ""
        why = f"\n{result.message}\n{result.detail}".rstrip() if result else ""
        reason = safe_text(why.replace("\n", "\n    "), "dim")
        lines.append(safe_text("problem: ", "red") + safe_text(text + often) + reason)
    count = len(proof.examples)
    verdict = f"{name} has {count} problem{'s' * (count > 1)}." if count else f"{name} is sound."
    for line in [*lines, safe_text(verdict, "bold red" if count else "bold green")]:
        console.print(line, soft_wrap=True)


def _count(proof: Proof, check_id: str, kind: str) -> Text:
    tried, misjudged = len(proof.tried[check_id, kind]), len(proof.misjudged[check_id, kind])
    if not tried:
        return Text("-", "dim")
    return Text(f"{tried - misjudged}/{tried}", "red" if misjudged else "green")
