"""Pictures of the 4x4 grid: a walk, a table of values, a policy."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lib.viz.charts import BLUE, GREEN, RED, ROW_GAP, figure
from lib.viz.replay import Animation, Video

ACTIONS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}  # as (x, y)
ARROW = {"width": 0.02, "head_width": 0.11, "head_length": 0.11, "length_includes_head": True}


def board(ax: Axes, margin: float = 0) -> None:
    """Sixteen cells, with row 0 at the top."""
    for row, column in np.ndindex(4, 4):
        ax.add_patch(
            Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor="0.6", clip_on=False)
        )
    ax.set(xticks=range(4), yticks=range(4), xlabel="column", ylabel="row", aspect="equal")
    ax.set(xlim=(-0.5 - margin, 3.5 + margin), ylim=(3.5 + margin, -0.5 - margin))
    ax.spines[:].set_visible(False)
    ax.spines["left"].set_position(("data", -0.5))  # the labels stay by the cells, inside a margin
    ax.spines["bottom"].set_position(("data", 3.5))
    ax.tick_params(length=0)


def shade(ax: Axes, values: np.ndarray, y_offset: float = 0) -> np.ndarray:
    """Colour each cell by its value and print the value. Return each cell's readable ink."""
    ax.imshow(values, cmap="RdBu", vmin=-100, vmax=100)
    ink = np.where(np.abs(values) > 65, "white", "black")
    for (row, column), value in np.ndenumerate(values):
        ax.text(
            column, row + y_offset, f"{value:.1f}", ha="center", va="center", color=ink[row, column]
        )
    board(ax)
    return ink


def grid_walk(positions: ArrayLike) -> Video:
    """A replay of a list of (row, column), which may end off the grid."""
    fig, ax = figure(height=3.6, width=3.6)
    board(ax, margin=1)
    goal = ax.text(3, 3.38, "goal", ha="center", color=GREEN, weight="bold")
    (trail,) = ax.plot([], [], color=BLUE, alpha=0.4, linewidth=3)
    (dot,) = ax.plot([], [], "o", markersize=14)
    rows, columns = np.asarray(positions).T

    def show(i: int) -> None:
        row = rows[i]
        column = columns[i]
        trail.set_data(columns[: i + 1], rows[: i + 1])
        dot.set(data=([column], [row]), color=BLUE if 0 <= row < 4 and 0 <= column < 4 else RED)
        ax.title.set_text(f"step {i}: ({row}, {column})")

    steps = [*range(len(rows)), len(rows) - 1]  # the last is held
    return Animation(fig, [trail, dot, goal, ax.title], show, steps, fps=2)


def q_table(q: np.ndarray) -> Figure:
    """A (4, 4, 4) table of action values, one panel per action."""
    fig, axes = figure(2, 2, height=6.4, width=6, gridspec_kw={"hspace": ROW_GAP})
    for action, (ax, name) in enumerate(zip(axes.flat, ACTIONS, strict=True)):
        shade(ax, q[:, :, action])
        ax.set_title(f"action {action}: {name}")
    return fig


def grid_policy(tables: dict[str, np.ndarray]) -> Figure:
    """For each titled table, every cell's best value and an arrow for each best action."""
    fig, axes = figure(1, len(tables), height=3.9, width=3.75 * len(tables), squeeze=False)
    for ax, (title, q) in zip(axes.flat, tables.items(), strict=True):
        best = q.max(axis=2)
        ink = shade(ax, best, y_offset=0.34)
        for row, column, action in np.argwhere(np.isclose(q, best[:, :, None], rtol=0, atol=1e-6)):
            if (row, column) != (3, 3):
                dx, dy = 0.3 * np.array(list(ACTIONS.values())[action])
                ax.arrow(column, row - 0.12, dx, dy, color=ink[row, column], **ARROW)
        ax.text(3, 2.9, "goal", ha="center", va="center", color=ink[3, 3], weight="bold")
        ax.set_title(title)
    return fig
