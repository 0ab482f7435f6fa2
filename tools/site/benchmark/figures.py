"""The races as dot plots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.contests import CAP, FAIR, SEVEN
from lib import viz
from lib.runs.files import Json
from tools.site.benchmark.results import Row, rows_of, task_name

TICKS = [1, 3, 10, 30, 100]
AXIS = "seconds to solve (log scale)"


def draw_row(ax: Axes, height: float, row: Row) -> None:
    """A dot for each run, a cross for each failure, and a bar at the median."""
    colour = viz.BLUE if row.is_ours else viz.RED
    heights = height + 0.028 * (np.arange(len(row.runs)) % 10 - (min(len(row.runs), 10) - 1) / 2)
    seconds = row.column("seconds")
    solved = row.column("solved")
    ax.plot(seconds[solved], heights[solved], "o", color=colour, alpha=0.6, markersize=4)
    ax.plot(seconds[~solved], heights[~solved], "x", color=colour)
    if row.solved:
        ax.vlines(row.seconds.value, height - 0.19, height + 0.19, color="black", zorder=3)
    ax.set(xscale="log", xlim=(0.25, 1.3 * CAP))
    ax.set_xticks(TICKS, map(str, TICKS))
    ax.grid(axis="x", color="0.9")


def fair_figure(record: Json) -> Figure:
    fig, axes = viz.figure(2, 1, height=5.6, width=4.6, sharex=True)
    for ax, contest in zip(axes, FAIR, strict=True):
        rows = rows_of(record, contest)
        for k, row in enumerate(rows):
            draw_row(ax, -k, row)
        ax.set_yticks(-np.arange(len(rows)), ["\n".join(row.title) for row in rows])
        ax.set_title(f"the {contest}")
    axes[-1].set_xlabel(AXIS)
    return fig


def seven_figure(record: Json) -> Figure:
    fig, ax = viz.figure(height=4.8, width=4.6)
    for k, name in enumerate(SEVEN):
        ours, theirs = rows_of(record, name)
        draw_row(ax, 0.2 - k, ours)
        draw_row(ax, -0.2 - k, theirs)
        if k % 2 == 0:
            ax.axhspan(-0.5 - k, 0.5 - k, color="0.96", zorder=0)
    ax.set_yticks(-np.arange(len(SEVEN)), [task_name(name).replace(", ", ",\n") for name in SEVEN])
    ax.set(xlabel=AXIS, ylim=(0.5 - len(SEVEN), 0.5))
    dots = [ax.plot([], "o", color=colour)[0] for colour in (viz.BLUE, viz.RED)]
    fig.legend(dots, ["ours (upper)", "RL Zoo (lower)"], loc="outside upper right", ncols=2)
    return fig
