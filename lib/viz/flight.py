"""The replay of a flight: what it takes, and which view it gives."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lib.evaluation import Episode
from lib.viz.chase import Chase
from lib.viz.flight_charts import DT
from lib.viz.four_views import four_views
from lib.viz.motion import POSITION, Motion
from lib.viz.replay import Video


def checked_states(rows: ArrayLike) -> np.ndarray:
    """The twelve states with which each row begins."""
    table = np.asarray(rows, dtype=float)
    if table.ndim != 2 or len(table) == 0 or table.shape[1] < 12:
        raise ValueError(
            f"Got an array of shape {table.shape}: pass an episode of a flight, "
            "or rows that begin with the twelve states."
        )
    states = table[:, :12]
    if not np.isfinite(states).all():
        raise ValueError("The flight holds NaN or infinity. Pass only the rows before that.")
    # An aircraft covers nearly 60 ft in a step. Scaled instruments never change by so much.
    longest_step = np.abs(np.diff(states[:, POSITION], axis=0)).max(initial=0)
    if table.shape[1] > 12 and longest_step < 10:
        raise ValueError(
            "These rows do not hold a moving aircraft's position in columns 9 to 11. SoundTurn's "
            "observations leave it out, so pass the whole episode: viz.flight_replay(episode)."
        )
    return states


def states_and_times(flight: Episode | ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """An episode's `infos` know best: observations may be scaled, and actions may be repeated."""
    if not isinstance(flight, Episode):
        states = checked_states(flight)
        return states, DT * np.arange(len(states))
    times = [info.get("seconds", DT * step) for step, info in enumerate(flight.infos, start=1)]
    if all("state" in info for info in flight.infos):
        return checked_states([info["state"] for info in flight.infos]), np.array(times)
    return checked_states(flight.observations), np.array([0, *times])


def flight_replay(states: Episode | ArrayLike, view: Literal["chase", "four"] = "chase") -> Video:
    """A video of a flight: an episode of either task, or rows that begin with the twelve states.

    The `"chase"` view follows the aircraft with a level camera, and shows the time, heading,
    height above the start, bank and track. A flight of over 11 s is speeded up, and the video says
    by how much. The scenery is invented: the simulators have no ground.

    The `"four"` view is the article's: the whole track from above, the side, behind and a corner.

    In both, the left wing is orange and the right wing blue.
    """
    if view not in ("chase", "four"):
        raise ValueError(f'view is {view!r}: pass "chase" or "four".')
    table, times = states_and_times(states)
    if view == "four":
        return four_views(table, times)
    return Chase(Motion(table, times))
