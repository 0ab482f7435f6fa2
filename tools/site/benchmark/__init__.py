"""What docs/benchmark.qmd includes, made from the records in data/."""

import io

import matplotlib.figure

from benchmarks.contests import FAIR
from lib.runs.files import Json, load_record
from tools import pictures
from tools.parts import Figure
from tools.site import page
from tools.site.benchmark import figures, tables

MARKS = "Each dot is one seed, a cross is a run that failed, and the bar is the median."


def shown(number: int, fig: matplotlib.figure.Figure, caption: str, alt: str) -> str:
    file = io.BytesIO()
    fig.savefig(file, format="png", dpi=2 * fig.dpi)
    png = pictures.packed(pictures.opened(file.getvalue()))
    width, height = map(round, fig.bbox.size)
    return page.figure(Figure("", number, f"{caption} {MARKS}", alt, png, width, height, mp4=None))


def measured_on(record: Json) -> str:
    packages = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    return f"Measured by `{record['command']}` on {record['machine']}, with {packages}.\n"


def parts() -> dict[str, str]:
    """Each part's Markdown, by name."""
    record = load_record("benchmark")
    searches = load_record("tuning")["searches"]
    return {
        "race-summary": tables.summary(record),
        "race-figure": shown(
            1,
            figures.fair_figure(record),
            "How soon each learner solved the lander and the turn.",
            "Dots for five learners on each of two tasks, against seconds on a log scale. The "
            "tables below give the same results.",
        ),
        "race-lander": tables.fair(record, "lander"),
        "race-turn": tables.fair(record, "turn"),
        "race-settings": "\n".join(tables.search(searches, contest) for contest in FAIR),
        "seven-figure": shown(
            2,
            figures.seven_figure(record),
            "How soon each task was solved.",
            "Two rows of dots for each of seven tasks, against seconds on a log scale. The table "
            "below gives the same results.",
        ),
        "seven": tables.seven(record),
        "neutral": tables.neutral(load_record("neutral")),
        "waits": tables.waits(record["waits"]),
        "costs": tables.costs(record["costs"]),
        "machine": measured_on(record),
    }
