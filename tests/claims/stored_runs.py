"""The studies in data/, in the shapes that claims are made about."""

import numpy as np

import lib


def column(study: str, name: str = "score", **where: str | float) -> np.ndarray:
    return lib.load_study(study, **where)[name]


def seeds(study: str, **where: str | float) -> np.ndarray:
    return np.unique(column(study, "seed", **where))


def by_seed(study: str, name: str = "score", **where: str | float) -> np.ndarray:
    """One column, with a row for each seed."""
    rows = lib.load_study(study, **where)
    return np.array([rows[name][rows.seed == seed] for seed in np.unique(rows.seed)])


def variants(study: str) -> dict[str, dict]:
    """Each variant's settings."""
    return lib.load_record(f"studies/{study}")["variants"]


def seed_counts(study: str) -> list[int]:
    """How many seeds each variant has."""
    return [len(seeds(study, variant=variant)) for variant in variants(study)]
