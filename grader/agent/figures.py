"""Describes matplotlib's figures as data, at the moment they are shown or closed."""

import base64
import io
import sys
from contextlib import suppress
from typing import Any

import numpy as np

from grader.agent.outputs import Outputs

MAX_AXES = 100


class Figures:
    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        # By the id of the template's cell that drew them; None while a test runs.
        self.drawn: dict[str | None, list[dict[str, Any]]] = {}
        self.cell: str | None = None

    def watch(self) -> None:
        import matplotlib.pyplot as plt
        from matplotlib.backend_bases import FigureManagerBase

        destroy = FigureManagerBase.destroy

        def record_and_destroy(manager: Any) -> None:
            self._record(manager.canvas.figure)
            destroy(manager)

        FigureManagerBase.destroy = record_and_destroy  # type: ignore[assignment]
        FigureManagerBase.show = lambda self: None  # type: ignore[method-assign]
        plt.show = lambda *_, **__: self.show()

    def show(self) -> None:
        """Closes the open figures, as a notebook does when it shows them."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def _record(self, figure: Any) -> None:
        drawn = self.drawn.setdefault(self.cell, [])
        if len(drawn) < MAX_AXES:
            drawn.extend(
                _describe(axes) for axes in figure.axes if axes.get_label() != "<colorbar>"
            )
        if self.cell is not None and figure.axes and self._outputs.has_room_to_display:
            picture = io.BytesIO()
            # A figure that will not render, say for want of LaTeX, costs only its picture.
            with suppress(Exception):
                figure.savefig(
                    picture, format="png", dpi=min(72, 1200 / max(figure.get_size_inches()))
                )
                self._outputs.display({"image/png": base64.b64encode(picture.getvalue()).decode()})


def _describe(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba

    lines, scatters = [], []
    for line in filter(_visible, axes.lines):
        if line.get_linestyle() != "None":
            lines.append(_series(line, line.get_xydata(), [to_rgba(line.get_color())]))
        elif line.get_marker() not in ("None", "none", "", " ", None):
            face = to_rgba(line.get_markerfacecolor())
            colour = face if face[3] else to_rgba(line.get_markeredgecolor())
            scatters.append(_series(line, line.get_xydata(), [colour]))
    for points in filter(_visible, axes.collections):
        if isinstance(points, PathCollection):
            points.update_scalarmappable()
            faces = points.get_facecolor()
            colours = faces if len(faces) else points.get_edgecolor()
            scatters.append(_series(points, points.get_offsets(), colours))
    return {
        "lines": lines,
        "scatters": scatters,
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "title": axes.get_title(),
    }


def _visible(artist: Any) -> bool:
    return artist.get_visible()


def _series(artist: Any, points: Any, colours: Any) -> dict[str, Any]:
    points = np.array(points, dtype=float).reshape(-1, 2)
    colours = np.resize(np.array(colours, dtype=float), (len(points), 4))
    return {"points": points, "colours": colours, "label": str(artist.get_label())}
