"""Charts of a flight against time: its controls, its rewards and its instruments."""

from collections.abc import Mapping
from itertools import cycle
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from lib.viz.charts import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, figure

DT = 0.2  # seconds in a step of either flight task
TERM_COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, GREY, RED)  # red last, as it is close to orange
MOST_IN_A_ROW = 6  # of a legend's entries


def controls(actions: np.ndarray) -> Figure:
    """The aircraft's four commands over time. Each runs from -1 to 1, the control's full travel."""
    if actions.shape[1:] != (4,):
        raise ValueError(
            f"Got actions of shape {actions.shape}, but this chart is for the aircraft's four "
            "controls. For another task, plot them with plt.plot(episode.actions)."
        )
    fig, axes = figure(2, 2, height=4, sharex=True, sharey=True)
    names = ("elevator", "throttle", "aileron", "rudder")
    for ax, name, values in zip(axes.flat, names, actions.T, strict=True):
        ax.axhline(0, color="0.85")
        ax.stairs(values, DT * np.arange(len(values) + 1), baseline=None, linewidth=1.8, zorder=2)
        ax.set(ylabel=name, ylim=(-1.1, 1.1))
    fig.supxlabel("time (s)", size="medium")
    fig.supylabel("share of full travel", size="medium")
    return fig


def reward_terms(terms: list[dict[str, float]]) -> Figure:
    """Each reward term that is ever paid, per step and summed, from `info["reward_terms"]`."""
    fig, (each, so_far) = figure(1, 2, height=3.6, sharex=True)
    time = DT * np.arange(1, len(terms) + 1)
    paid = [name for name in terms[0] if any(step[name] for step in terms)]
    for name, style, colour in zip(paid, cycle(("--", "-")), cycle(TERM_COLOURS), strict=False):
        values = [step[name] for step in terms]
        each.plot(time, values, style, color=colour, label=name)
        so_far.plot(time, np.cumsum(values), style, color=colour)
    totals = [sum(step.values()) for step in terms]
    so_far.plot(time, np.cumsum(totals), "k", linewidth=2.2, label="total")
    each.set(xlabel="time (s)", ylabel="reward in the step")
    so_far.set(xlabel="time (s)", ylabel="reward so far")
    entries = len(paid) + 1
    rows = ceil(entries / MOST_IN_A_ROW)
    fig.legend(loc="outside upper center", ncols=ceil(entries / rows), columnspacing=1.2)
    return fig


def flight_traces(flights: Mapping[str, NamedTuple], dt: float = DT) -> Figure:
    """Six instruments over time, for each named `sound_rules.read(episode.observations)`."""
    if not all(hasattr(flight, "heading_error") for flight in flights.values()):
        raise ValueError(
            "This chart takes the sound turn's instruments. For each episode, pass "
            "read(episode.observations), with `read` from the module sound_rules."
        )
    fig, axes = figure(3, 2, height=6, sharex=True)
    for (name, flight), dashes in zip(flights.items(), cycle(("-", "--", "-.")), strict=False):
        style, width = ("k-", 0.9) if name == "autopilot" else (dashes, 1.3)
        readings = flight._asdict()
        panels = {
            "heading error (°)": np.degrees(readings["heading_error"]),
            "bank (°)": np.degrees(readings["bank"]),
            "height (ft)": readings["height"],
            "load factor": 1 + readings["load"],
            "sideslip (°)": np.degrees(readings["beta"]),
            "extra speed (ft/s)": readings["speed"],
        }
        for ax, (label, values) in zip(axes.flat, panels.items(), strict=True):
            ax.plot(dt * np.arange(len(values)), values, style, linewidth=width, label=name)
            ax.set_ylabel(label)
    for ax, allowed in zip(axes.flat, (5, 5, 50), strict=False):  # where the flight must end
        ax.axhspan(-allowed, allowed, color="0.92", zorder=0)
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    fig.supxlabel("time (s)", size="medium")
    return fig
