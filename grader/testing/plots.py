"""Figures, as the points and colours that they show."""

from dataclasses import dataclass

from grader.runtime.remote import Remote
from grader.testing.inside import line_of
from grader.testing.values import Floats


@dataclass(frozen=True)
class Series:
    points: Floats
    colours: Floats
    label: str


@dataclass(frozen=True)
class Axes:
    lines: list[Series]
    scatters: list[Series]
    xscale: str
    yscale: str
    xlabel: str
    ylabel: str
    title: str


def figures(owner: Remote, cell: str | None = None) -> list[Axes]:
    """What was drawn during this test, or by the student's version of a cell of the template."""
    drawn = []
    for axes in line_of(owner).request("figures", cell):
        series = {kind: [Series(**one) for one in axes[kind]] for kind in ("lines", "scatters")}
        drawn.append(Axes(**axes | series))
    return drawn
