"""The replay of a flight, in the article's four views."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from lib.viz.charts import BLUE, GREY, ORANGE, ROW_GAP, SKY, figure
from lib.viz.motion import HEADING_PITCH_BANK, POSITION, attitude_of
from lib.viz.replay import Animation, Video

MAX_FRAMES = 50
# A paper aeroplane in body axes (x forward, y right, z down): left wing, right wing and fin.
NOSE = (1, 0, 0)
TAIL = (-0.6, 0, 0)
PLANE = np.array(
    [
        [NOSE, TAIL, (-0.7, -0.7, -0.1)],
        [NOSE, TAIL, (-0.7, 0.7, -0.1)],
        [(0.1, 0, 0), TAIL, (-0.75, 0, -0.5)],
    ]
)
PAINT = np.array([ORANGE, BLUE, GREY])


class View(NamedTuple):
    title: str
    right: tuple[float, float, float]  # the earth direction that points right on the page
    up: tuple[float, float, float]
    xlabel: str = ""  # none, where the page's axes are not the earth's
    ylabel: str = ""


VIEWS = (
    View("from above", (0, 1, 0), (1, 0, 0), "y (ft)", "x (ft)"),
    View("from the side", (1, 0, 0), (0, 0, -1), "x (ft)", "height (ft)"),
    View("from behind the start", (0, 1, 0), (0, 0, -1), "y (ft)", "height (ft)"),
    View("from a corner", (0.707, 0.707, 0), (0.354, -0.354, -0.866)),
)


class Panel:
    """One view of a flight: its whole track, and an aeroplane that moves along it."""

    def __init__(self, ax: Axes, view: View, position: np.ndarray) -> None:
        towards_viewer = np.cross(view.right, view.up)
        self.camera = np.column_stack([view.right, view.up, towards_viewer])
        self.track = position @ self.camera
        self.span = max(float(np.ptp(position, axis=0).max()), 100)
        x, y, _ = (self.track.min(axis=0) + self.track.max(axis=0)) / 2
        ax.plot(self.track[:, 0], self.track[:, 1], ":", color="0.7")
        ax.set(title=view.title, xlabel=view.xlabel, ylabel=view.ylabel, aspect="equal")
        ax.set_xlim(x - 0.75 * self.span, x + 0.75 * self.span)
        ax.set_ylim(y - 0.68 * self.span, y + 0.68 * self.span)
        ax.locator_params(nbins=3)
        if not view.xlabel:
            self.draw_posts(ax, position)
            ax.axis("off")
        self.plane = PolyCollection([], edgecolors="black", linewidths=0.4, zorder=3)
        ax.add_collection(self.plane, autolim=False)
        (self.trail,) = ax.plot([], [], color=SKY, linewidth=2)

    def draw_posts(self, ax: Axes, position: np.ndarray) -> None:
        """Lines from the track down to a level floor, which show its depth."""
        floor = position.copy()
        floor[:, 2] = position[:, 2].max() + self.span / 8
        posts = np.stack([self.track, floor @ self.camera], axis=1)
        for post in posts[:: max(1, len(posts) // 25)]:
            ax.plot(post[:, 0], post[:, 1], color="0.85", linewidth=0.8)

    def show(self, step: int, attitude: np.ndarray) -> None:
        faces = self.track[step] + 0.13 * self.span * PLANE @ attitude.T @ self.camera
        far_first = faces[:, :, 2].mean(axis=1).argsort()
        self.plane.set(verts=faces[far_first, :, :2], facecolor=PAINT[far_first])
        self.trail.set_data(self.track[: step + 1, 0], self.track[: step + 1, 1])


def four_views(table: np.ndarray, times: np.ndarray) -> Video:
    """A paper aeroplane, not to scale, on the track that these rows of twelve states give."""
    fig, axes = figure(2, 2, height=6, width=6.6, gridspec_kw={"hspace": ROW_GAP})
    panels = [
        Panel(ax, view, table[:, POSITION]) for ax, view in zip(axes.flat, VIEWS, strict=True)
    ]
    clock = fig.suptitle("t = 0.0 s")

    def show(step: int) -> None:
        attitude = attitude_of(table[step, HEADING_PITCH_BANK])
        for panel in panels:
            panel.show(step, attitude)
        clock.set_text(f"t = {times[step]:.1f} s")

    moving = [part for panel in panels for part in (panel.trail, panel.plane)]
    steps = np.unique(np.linspace(0, len(table) - 1, MAX_FRAMES).round().astype(int)).tolist()
    return Animation(fig, [*moving, clock], show, steps, fps=8, still=len(steps) * 3 // 4)
