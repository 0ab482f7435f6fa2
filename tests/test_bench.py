"""How `make bench` keeps its files and reads its results. Its runs are replaced by stand-ins."""

import json

import pytest

import lib
from benchmarks import __main__ as bench
from benchmarks import records
from benchmarks.contests import CONTESTS, FAIR
from benchmarks.knobs import STARTS, our_recipe
from tools.site.benchmark.results import Row, floored, lead, mean_lead


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """The runs that were made, and the number after which to interrupt."""
    state = {"runs": [], "interrupt_at": None}

    def apart(race, entry, seed, terms):
        if len(state["runs"]) == state["interrupt_at"]:
            raise KeyboardInterrupt
        state["runs"].append((entry.contest, entry.learner, seed))
        return {"contest": entry.contest, "learner": entry.learner, "seed": seed, "seconds": 40}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(records, "DATA", tmp_path)
    monkeypatch.setattr(records, "PEERS_PACKAGES", ())
    monkeypatch.setattr(bench, "apart", apart)
    monkeypatch.setattr(bench.costs, "measure", dict)
    monkeypatch.setattr(bench.waits, "measure", dict)
    monkeypatch.setattr(bench.neutral, "complete", lambda draft: None)
    monkeypatch.setattr(bench, "CONTESTS", {"turn": FAIR["turn"], "Acrobot": CONTESTS["Acrobot"]})
    return state


def test_a_stopped_benchmark_replaces_nothing_and_carries_on(stage, tmp_path):
    stored = tmp_path / "benchmark.json"
    stored.write_text("the last results")
    stage["interrupt_at"] = 30
    with pytest.raises(KeyboardInterrupt):
        bench.bench(minutes=1)
    assert stored.read_text() == "the last results"

    stage["interrupt_at"] = None
    bench.bench(minutes=1)
    assert len(stage["runs"]) == len(set(stage["runs"])) == 4 * 20 + 10 + 2 * 2
    bench.bench()
    assert len(stage["runs"]) == len(json.loads(stored.read_text())["runs"]) == 5 * 20 + 2 * 10


def test_runs_of_other_code_are_made_again(stage, monkeypatch):
    bench.bench(minutes=0)
    first = list(stage["runs"])
    monkeypatch.setattr(records, "source_hash", lambda: "edited")
    bench.bench(minutes=0)
    assert stage["runs"] == 2 * first


def test_every_fair_learner_had_the_same_search_on_other_seeds_than_the_race():
    searches = lib.load_record("tuning")["searches"]
    assert {(each["contest"], each["learner"]) for each in searches} == set(STARTS)
    seeds = {tuple(trial["seed"] for trial in each["trials"]) for each in searches}
    assert len(seeds) == 1
    assert max(*seeds) < min(contest.seeds[0] for contest in CONTESTS.values())


@pytest.mark.parametrize("name", FAIR)
def test_our_racing_recipe_is_what_the_search_found(name):
    searches = lib.load_record("tuning")["searches"]
    (found,) = (s["best"] for s in searches if (s["contest"], s["learner"]) == (name, "ours"))
    assert lib.get_recipe(f"race_{name}") == our_recipe(FAIR[name].recipe, found)


def row(learner, *seconds):
    """A negative time is that of a run that failed."""
    return Row(learner, [{"seconds": abs(each), "solved": each > 0} for each in seconds])


def test_a_miss_is_shown_as_a_miss():
    assert floored(199.6, 0) == "199"
    assert floored(-0.04, 1) == "−0.1"
    assert floored(2.99, 1) == "2.9"


def test_a_peers_median_is_a_bound_only_if_a_failure_could_move_it():
    assert row("sb3", 1, 2, -180).seconds == (2, False)
    assert row("sb3", -1, 2, 3).seconds == (2, True)
    assert row("published PPO", -180).seconds == (180, True)


def test_a_quick_failure_never_adds_to_our_lead():
    theirs = row("sb3", 6, 6, 6)
    assert lead(row("race_lander", -1, 2, 3), theirs) == (2, False)
    hopeless = lead(row("ours", -1, -1, 3), theirs)
    assert mean_lead([hopeless, lead(row("ours", 1), theirs)]) == (0, False)
