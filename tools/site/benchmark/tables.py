"""The measurements as Markdown tables, narrow enough for a phone."""

import numpy as np

from benchmarks.contests import FAIR, SEVEN
from lib.runs.files import Json
from tools.site.benchmark.results import (
    LIBRARIES,
    Estimate,
    Row,
    floored,
    lead,
    lead_interval,
    mean_lead,
    rows_of,
    task_name,
)


def table(heads: list[str], rows: list[list[str]]) -> str:
    """The first column is set left, and the others right."""
    rule = ["---", *["--:"] * (len(heads) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (heads, rule, *rows))


def cell(main: str, *notes: str) -> str:
    return " ".join([main, *(f"<small>{note}</small>" for note in notes)])


def count(row: Row) -> str:
    return f"{row.solved} of {len(row.runs)}"


def time_cell(row: Row) -> str:
    seconds = row.column("seconds")
    extent = [f"{seconds.min():.1f} to {seconds.max():.1f}"] if np.ptp(seconds) else []
    middle = f"{'> ' * row.seconds.is_bound}{row.seconds.value:.1f}"
    return cell(middle, *extent, f"{count(row)} solved")


def times(ratio: Estimate) -> str:
    return f"{'>&nbsp;' * ratio.is_bound}{floored(ratio.value, 1)}×"


def seven_lead(record: Json) -> Estimate:
    return mean_lead([lead(*rows_of(record, name)) for name in SEVEN])


def summary(record: Json) -> str:
    """The targets, each beside what was measured."""
    rows = []

    def add(target: str, measured: str, met: bool) -> None:
        rows.append([target, measured, "met" if met else "**missed**"])

    for contest in FAIR:
        ours, *others = rows_of(record, contest)
        least = min(lead(ours, row) for row in others if row.learner in LIBRARIES)
        add(f"The {contest}, 3× sooner than the best tuned peer", times(least), least.value >= 3)
        add(f"The {contest}, solved on every seed", count(ours), ours.solved == len(ours.runs))
    overall = seven_lead(record)
    add("Seven tasks, 5× sooner than published settings", times(overall), overall.value >= 5)
    worst = min((rows_of(record, name)[0] for name in SEVEN), key=lambda row: row.solved)
    add("The worst of the seven, solved on 9 of 10 seeds", count(worst), worst.solved >= 9)
    return table(["our target", "measured", "result"], rows)


def fair(record: Json, contest: str) -> str:
    ours, *others = rows_of(record, contest)
    rows = []
    for row in (ours, *others):
        who, settings = row.title
        steps = f"{round(np.median(row.column('steps')), -3):,.0f} steps"
        lowest = f"lowest test {floored(row.column('test').min(), 1)}"
        about = cell(f"`{row.learner}`" if row.is_ours else who, settings, steps, lowest)
        ahead = "" if row is ours else times(lead(ours, row))
        if row.learner in LIBRARIES:
            ahead = cell(ahead, " to ".join(floored(end, 1) for end in lead_interval(ours, row)))
        rows.append([about, time_cell(row), ahead])
    return table(["learner", "seconds", "our lead"], rows)


def seven(record: Json) -> str:
    rows = []
    for name, contest in SEVEN.items():
        ours, theirs = rows_of(record, name)
        about = cell(task_name(name), f"goal {floored(contest.goal, 0)}")
        about += f" **lead {times(lead(ours, theirs))}**"
        rows.append([about, time_cell(ours), cell(time_cell(theirs), f"with {contest.published}")])
    mean = f"\nThe geometric mean of our leads is **{times(seven_lead(record))}**.\n"
    return table(["task", "ours, seconds", "Zoo, seconds"], rows) + mean


def search(searches: Json, contest: str) -> str:
    found = {each["learner"]: each for each in searches if each["contest"] == contest}
    columns = [found[learner] for learner in ("ours", *LIBRARIES)]
    rows = []
    for name in dict.fromkeys(name for column in columns for name in column["best"]):
        rows.append([name.replace("_", " "), *(str(c["best"].get(name, "")) for c in columns)])
    for k, when in enumerate(("at the start", "half way", "at the end")):
        rows.append([f"*seconds {when}*", *(f"{c['finalists_seconds'][k]:.1f}" for c in columns)])
    return table([f"the {contest}", "ours", "SB3", "SBX"], rows)


def neutral(record: Json) -> str:
    trials: dict[tuple[str, str, float], dict[str, Row]] = {}
    for run in record["runs"]:
        by_units = trials.setdefault((run["recipe"], run["env"], run["goal"]), {})
        by_units.setdefault(run["units"], Row("ours", [])).runs.append(run)
    rows = []
    for (recipe, env, goal), by_units in trials.items():
        about = cell(f"`{recipe}` {task_name(env)}", f"goal {goal:g}".replace("-", "−"))
        rows.append([about, *map(time_cell, by_units.values())])
    return table(["task", "own units, seconds", "other units, seconds"], rows)


def waits(measured: Json) -> str:
    commands = []
    for command, seconds in measured["commands"].items():
        commands.append([f"`{command.removeprefix('python -m lib ')}`", f"{seconds:.2f}"])
    calls = []
    for pair in zip(measured["calls"][::2], measured["calls"][1::2], strict=True):
        about = cell(pair[0]["name"], f"{pair[0]['size']:,} {pair[0]['unit']}")
        calls.append([about, *(cell(f"{e['seconds']:.2f}", f"{e['peak_mb']:,} MB") for e in pair)])
    heads = ["call", "seconds", "at ten times the size"]
    return table(["command", "seconds"], commands) + "\n" + table(heads, calls)


def costs(measured: Json) -> str:
    flight = measured["flight"]
    memory = measured["memory"]

    def with_error(name: str) -> str:
        error = f"error {flight[f'{name}_error']:.0e}".replace("-", "−")
        return cell(f"{flight[f'{name}_us']:.0f}", error)

    as_accurate = f"A `solve_ivp` call that is as accurate (tolerance {flight['tolerance']:.0e})"
    rows = [
        ["A step of `FlightTurn-v0`, with its checks and reward", with_error("ours")],
        [as_accurate, with_error("solver")],
        ["A `solve_ivp` call at tolerance 1e-03", with_error("default_solver")],
        ["One aircraft's step, in a batch of 256", f"{flight['batch_us']:.2f}"],
        ["A bare step of Gymnasium's lander", f"{measured['lander']['step_us']:.0f}"],
        ["A step of `fast_lander`, with 100,000 experiences in memory", f"{memory['100000']:.0f}"],
        ["The same with 1,000,000", f"{memory['1000000']:.0f}"],
    ]
    return table(["step", "µs"], rows)
