"""Describes matplotlib's figures as data, at the moment they are shown or closed."""

import base64
import functools
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import numpy as np

from grader.agent.outputs import Outputs

MAX_AXES = 100
EVERY_CELL = "*"


class Figures:
    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        # By the id of the template's cell that drew them; None while a test runs.
        self.drawn: dict[str | None, list[dict[str, Any]]] = {}
        self.cell: str | None = None
        # A set that keeps its order, so that a regrade lists figures the same way.
        self._closed: WeakKeyDictionary[Any, None] = WeakKeyDictionary()
        self._new: list[Any] = []
        self._saved: WeakSet[Any] = WeakSet()

    def watch(self) -> None:
        import matplotlib.pyplot as plt
        from matplotlib.backend_bases import FigureManagerBase
        from matplotlib.figure import Figure

        _before(Figure, "__init__", self._new.append)
        _before(Figure, "savefig", self._saved.add)
        _before(Figure, "clear", self._record_if_saved)
        _before(FigureManagerBase, "destroy", lambda manager: self._record(manager.canvas.figure))
        FigureManagerBase.show = lambda self: None  # type: ignore[method-assign]
        plt.show = lambda *_, **__: self.show()
        _note_boxes()

    def show(self) -> None:
        """Closes the open figures, as a notebook does when it shows them."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        # Those made without pyplot are never closed.
        while self._new:
            # One whose constructor raised has no axes.
            if getattr(figure := self._new.pop(0), "axes", None):
                self._record(figure)
        # A cell may draw on an earlier cell's axes, though their figure is closed by then.
        for figure in list(self._closed) if self.cell is not None else ():
            if figure.stale:
                self._record(figure)

    def _record_if_saved(self, figure: Any) -> None:
        if figure in self._saved:
            self._record(figure)

    def _record(self, figure: Any) -> None:
        # First, so that a figure which cannot be described is not tried again after every cell.
        figure.stale, self._closed[figure] = False, None
        self._new[:] = [other for other in self._new if other is not figure]
        drawn = self.drawn.setdefault(self.cell, [])
        if len(drawn) < MAX_AXES:
            new = [_describe(axes) for axes in figure.axes if axes.get_label() != "<colorbar>"]
            drawn += new
            if self.cell is not None:
                self.drawn.setdefault(EVERY_CELL, []).extend(new)
        if self.cell is not None and figure.axes and self._outputs.has_room_to_display:
            picture = io.BytesIO()
            # A figure that will not render, say for want of LaTeX, costs only its picture.
            with suppress(Exception):
                figure.savefig(
                    picture, format="png", dpi=min(72, 1200 / max(figure.get_size_inches()))
                )
                self._outputs.display({"image/png": base64.b64encode(picture.getvalue()).decode()})
        figure.stale = False
        self._saved.discard(figure)


def _before(owner: type, name: str, note: Callable[[Any], object]) -> None:
    method = getattr(owner, name)

    @functools.wraps(method)
    def noted(instance: Any, *arguments: Any, **keywords: Any) -> Any:
        note(instance)
        return method(instance, *arguments, **keywords)

    setattr(owner, name, noted)


def _note_boxes() -> None:
    """Every library's box plot goes through bxp, which leaves only loose lines and patches."""
    from matplotlib.axes import Axes

    draw = Axes.bxp

    @functools.wraps(draw)
    def bxp(axes: Any, bxpstats: Any, *arguments: Any, **keywords: Any) -> Any:
        artists = draw(axes, bxpstats, *arguments, **keywords)
        for line, box in zip(artists["medians"], bxpstats, strict=False):
            line.quartiles = box["q1"], box["med"], box["q3"]
        return artists

    Axes.bxp = bxp  # type: ignore[assignment,method-assign]


def _describe(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba
    from matplotlib.container import BarContainer

    lines, scatters = [], []
    for line in filter(_visible, axes.lines):
        marked = line.get_marker() not in ("None", "none", "", " ", None)
        joined = line.get_linestyle() != "None" and line.get_linewidth() > 0
        if joined and not (marked and len(line.get_xydata()) == 1):
            lines.append(_series(line, _points_on(line, axes), [to_rgba(line.get_color())]))
        elif marked:
            face = to_rgba(line.get_markerfacecolor())
            colour = face if face[3] else to_rgba(line.get_markeredgecolor())
            scatters.append(_series(line, line.get_xydata(), [colour]))
    for points in filter(_visible, axes.collections):
        if isinstance(points, PathCollection):
            points.update_scalarmappable()
            faces = points.get_facecolor()
            colours = faces if len(faces) else points.get_edgecolor()
            scatters.append(_series(points, points.get_offsets(), colours))
    boxes = [line.quartiles for line in axes.lines if hasattr(line, "quartiles")]
    return {
        "lines": lines,
        "scatters": scatters,
        "bars": [_bars(each) for each in axes.containers if isinstance(each, BarContainer)],
        "boxes": np.array(boxes, dtype=float).reshape(-1, 3),
        "xnames": _names_along(axes.xaxis),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "title": axes.get_title(),
    }


def _points_on(line: Any, axes: Any) -> Any:
    from matplotlib.lines import AxLine

    if not isinstance(line, AxLine):
        return line.get_xydata()
    # An endless line's own data is a placeholder, which its transform stretches across the axes.
    return (line.get_transform() - axes.transData).transform(line.get_xydata())


def _bars(bars: Any) -> dict[str, Any]:
    across = bars.orientation == "horizontal"
    points = [
        (bar.get_center()[1], bar.get_width())
        if across
        else (bar.get_center()[0], bar.get_height())
        for bar in bars
    ]
    return _series(bars, points, [bar.get_facecolor() for bar in bars])


def _names_along(axis: Any) -> dict[float, str]:
    from matplotlib.category import StrCategoryLocator
    from matplotlib.ticker import FixedLocator

    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return {}
    places = axis.get_majorticklocs()
    names = axis.get_major_formatter().format_ticks(places)
    return {float(place): str(name) for place, name in zip(places, names, strict=True)}


def _visible(artist: Any) -> bool:
    return artist.get_visible()


def _series(artist: Any, points: Any, colours: Any) -> dict[str, Any]:
    points = np.array(points, dtype=float).reshape(-1, 2)
    colours = np.resize(np.array(colours, dtype=float), (len(points), 4))
    return {"points": points, "colours": colours, "label": str(artist.get_label())}
