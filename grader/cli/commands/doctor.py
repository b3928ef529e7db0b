"""Try each guard of the sandbox on this machine."""

import argparse

from grader.cli import options as shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--landlock-abi",
        type=shared.positive,
        metavar="N",
        help="use no more than this version of Landlock, as an older kernel would",
    )


def run(options: argparse.Namespace) -> int:
    from rich.console import Console

    from grader.doctor import examine
    from grader.runtime.warm import sandbox_policy

    policy = sandbox_policy(options.landlock_abi)
    user = "its own user" if policy["users"] else "the grader's user"
    console = Console(highlight=False)
    console.print(f"Landlock ABI {policy['abi']} and seccomp; each sandbox runs as {user}.")
    guards = examine(options.landlock_abi)
    for guard in guards:
        verdict = "[green]stopped[/]" if guard.holds else "[bold red]NOT STOPPED[/]"
        note = "" if guard.proven else " (it fails on this machine without the sandbox too)"
        console.print(f"  {guard.name:<24} {verdict}{note}")
    broken = sum(not guard.holds for guard in guards)
    if broken:
        console.print(f"[bold red]{broken} of {len(guards)} guards failed. Do not grade here.")
    else:
        console.print(f"[bold green]All {len(guards)} guards hold.")
    return 1 if broken else 0
