"""A learner's runs of one contest, and how two learners' times compare."""

import math
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

import numpy as np

from lib.runs.files import Json

LIBRARIES = {"sb3": "Stable-Baselines3", "sbx": "SBX"}


class Estimate(NamedTuple):
    value: float
    is_bound: bool = False  # the truth may be larger


@dataclass(frozen=True)
class Row:
    learner: str
    runs: list[dict[str, Json]]

    @property
    def is_ours(self) -> bool:
        return self.learner not in LIBRARIES and not self.learner.startswith("published")

    @property
    def title(self) -> tuple[str, str]:
        """Whose learner it is, and where its settings come from."""
        if self.is_ours:
            return "Ours", "searched" if self.learner.startswith("race") else "the lesson's"
        if self.learner in LIBRARIES:
            return LIBRARIES[self.learner], "searched"
        return LIBRARIES["sb3"], self.learner

    @property
    def solved(self) -> int:
        return sum(run["solved"] for run in self.runs)

    def column(self, name: str) -> np.ndarray:
        return np.array([run[name] for run in self.runs])

    @property
    def seconds(self) -> Estimate:
        """The median. Any doubt about a run that failed goes the peer's way."""
        least = median(run["seconds"] for run in self.runs)
        most = median(run["seconds"] if run["solved"] else math.inf for run in self.runs)
        return Estimate(most) if self.is_ours else Estimate(least, is_bound=most > least)


def rows_of(record: Json, contest: str) -> list[Row]:
    """Its learners in the order in which they ran, which puts our quickest recipe first."""
    rows: dict[str, Row] = {}
    for run in record["runs"]:
        if run["contest"] == contest:
            rows.setdefault(run["learner"], Row(run["learner"], [])).runs.append(run)
    return list(rows.values())


def lead(ours: Row, theirs: Row) -> Estimate:
    """How many times sooner we are."""
    return Estimate(theirs.seconds.value / ours.seconds.value, theirs.seconds.is_bound)


def lead_interval(ours: Row, theirs: Row) -> np.ndarray:
    """The 95% interval of `lead`, by resampling each learner's runs."""
    rng = np.random.default_rng(0)

    def resampled(row: Row) -> Row:
        picks = rng.integers(len(row.runs), size=len(row.runs))
        return replace(row, runs=[row.runs[k] for k in picks])

    leads = [lead(resampled(ours), resampled(theirs)).value for _ in range(2_000)]
    return np.quantile(leads, [0.025, 0.975])


def mean_lead(leads: list[Estimate]) -> Estimate:
    """The geometric mean."""
    product = math.prod(each.value for each in leads)
    return Estimate(product ** (1 / len(leads)), any(each.is_bound for each in leads))


def floored(value: float, decimals: int) -> str:
    """Rounded down, so that a miss never reads as a hit."""
    return f"{math.floor(value * 10**decimals) / 10**decimals:.{decimals}f}".replace("-", "−")


def task_name(env: str) -> str:
    """A name that can be broken to fit a phone."""
    name = env.split("-")[0].replace("Continuous", ", continuous")
    return name.replace("MountainCar", "Mountain Car").replace("LunarLander", "Lunar Lander")
