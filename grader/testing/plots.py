"""Figures, as the points and colours that they show."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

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
    bars: list[Series] = field(default_factory=list)
    # A row for each box of a box plot: its lower quartile, median and upper quartile.
    boxes: Floats = field(default_factory=lambda: np.empty((0, 3)))
    # The tick labels by position, where the axis shows categories or ticks of the student's choice.
    xnames: dict[float, str] = field(default_factory=dict)

    def shows(self, x: Any, y: Any, atol: float = 1e-3) -> bool:
        """Whether one line, scatter or set of bars has the heights `y` at the ascending `x`."""
        # Bars stand side by side, so each may be anywhere in its own slot.
        slot = np.diff(x).min(initial=1) * 0.49
        drawn = [(one, 1e-6) for one in self.lines + self.scatters]
        for series, slack in drawn + [(one, slot) for one in self.bars]:
            at, heights = series.points[series.points[:, 0].argsort()].T
            if len(at) == len(x) and np.allclose(heights, y, rtol=0, atol=atol):
                read = self._as_labelled(at)
                if any(np.allclose(each, x, rtol=0, atol=slack) for each in (at, read)):
                    return True
        return False

    def _as_labelled(self, places: Floats) -> Floats:
        try:
            shifts = [float(name) - place for place, name in sorted(self.xnames.items())]
            return places + np.interp(places, sorted(self.xnames), shifts)
        except ValueError:
            return places


def figures(owner: Remote, cell: str | None = None) -> list[Axes]:
    """What was drawn during this test, or by the student's version of a cell of the template."""
    drawn = []
    for axes in line_of(owner).request("figures", cell):
        kinds = axes.keys() & {"lines", "scatters", "bars"}
        series = {kind: [Series(**one) for one in axes[kind]] for kind in kinds}
        drawn.append(Axes(**axes | series))
    return drawn
