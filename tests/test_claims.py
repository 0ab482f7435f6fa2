"""What the lessons' prose says about the stored runs. If data/ is remade, reread that prose."""

import hashlib

import numpy as np
import pytest

import lib
from benchmarks.contests import SEVEN
from lib import viz
from tools.site.benchmark.results import lead, lead_interval, rows_of

STUDIES = sorted(path.stem for path in (lib.DATA / "studies").glob("*.csv"))


def scores(study, column="score", **where):
    return lib.load_study(study, **where)[column]


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_matches_its_record_and_has_five_seeds_of_everything(name):
    record, rows = lib.load_record(f"studies/{name}"), lib.load_study(name)
    table = (lib.DATA / "studies" / f"{name}.csv").read_bytes()
    assert record["sha256"] == hashlib.sha256(table).hexdigest()
    assert all(len(set(rows.seed[rows.variant == v])) >= 5 for v in record["variants"])


def test_making_dqn_work():
    def final(variant):
        return scores("ablation", variant=variant, kind="test")

    full = final("full")
    assert final("plain").mean() == pytest.approx(-194, abs=40)  # the random agent's score
    for part in ("target network", "double Q", "n-step returns", "duelling heads"):
        assert full.min() < final(f"no {part}").mean() < full.max()
    assert max(final("no scaling").mean(), final("no held actions").mean()) < full.min()
    for variant, low, high in (("plain", 150, 250), ("full", -20, 20)):
        last = lib.load_study("ablation", variant=variant, kind="validation")
        assert low < np.mean((last.predicted - last.actual)[last.step > 75_000]) < high
    for seed in (100, 101, 102):
        curve = scores("lecture", seed=seed, kind="validation")
        assert np.sum((np.maximum.accumulate(curve) > 200) & (curve < 100)) >= 2


def test_did_it_learn():
    test = scores("ten_seeds", kind="test")
    assert test.mean().round() == 253
    assert scores("ablation", variant="full", kind="test").mean().round() == 231
    validation = scores("ten_seeds", kind="validation").reshape(10, 10)
    assert np.ptp(validation[:, 4]) > 100
    assert validation.max(axis=1).mean() - validation[:, -1].mean() == pytest.approx(10, abs=1)
    episodes = [scores("lecture", seed=seed, kind="episode") for seed in range(100, 105)]
    solved = [np.argmax(viz.moving_average(e, 100).round(2) >= 200) + 1 for e in episodes]
    assert np.median(solved) < 440 < max(solved)
    assert np.ptp(scores("lecture", kind="test")) == pytest.approx(60, abs=5)


def test_four_methods():
    true, off = (
        {v: lib.load_study("four-methods", variant=v, kind=kind) for v in ("table", "DQN", "SAC")}
        for kind in ("true", "off")
    )
    table, dqn, sac = true.values()
    assert sac.success.min() >= 99 and sac.breach.max() == 0 < min(*table.breach, *dqn.breach)
    assert table.success.mean() >= dqn.success.mean() and table.seconds.max() < dqn.seconds.min()
    ratios = [rows.effort.mean() / sac.effort.mean() for rows in (table, dqn)]
    assert ratios == pytest.approx([2, 5], rel=0.1)
    # The lesson prints the autopilot's time and effort: 24.2 s and 151°.
    assert all(rows.seconds.min() > 24.2 and rows.effort.min() > 151 for rows in true.values())
    lost = [true[name].success.mean() - off[name].success.mean() for name in true]
    assert 0 < lost[2] < min(lost[:2])


def test_policy_gradients():
    ppo, unclipped = (
        scores("policy-gradients", variant=v).reshape(5, -1) for v in ("PPO", "PPO, no clip")
    )
    assert ppo[:, 6:].min() > 490 and unclipped[:, 6:].min() < 150
    lander = lib.load_study("policy-gradients", variant="lander")
    runs = lib.load_record("benchmark")["runs"]
    dqn = [run for run in runs if run["learner"] == "fast_lander"]
    dqn_steps = [run["steps"] for run in dqn]
    assert lander.score.min() > 200 and len(dqn) == sum(run["solved"] for run in dqn) == 20
    assert np.median(lander.step) / np.median(dqn_steps) == pytest.approx(1.4, abs=0.05)
    assert lander.step.min() < max(dqn_steps)


def test_imitation():
    dagger, cloning = (
        scores("imitation", "success", variant=v).reshape(5, 6) for v in ("DAgger", "cloning")
    )
    assert dagger[:, 3:].min() == 100 and dagger[:, 1].mean() < dagger[:, 0].mean()
    assert cloning[:, -1].mean() <= cloning[:, 0].mean()


def test_model_based():
    def first_to_90(rows):
        return [rows.step[(rows.seed == s) & (rows.success >= 90)][0] for s in range(100, 105)]

    planner = lib.load_study("model-based")
    sac = lib.load_study("four-methods", variant="SAC", kind="progress")
    assert 700 < np.median(first_to_90(sac)) / np.median(first_to_90(planner)) < 1500
    assert (planner.success.reshape(5, -1)[:, 0] >= 90).sum() == 4


def test_self_play():
    latest, average = (
        lib.load_study("self-play", variant=v, round=4000) for v in ("latest", "average")
    )
    assert latest.gap.min() > 0.8 and average.gap.max() < 0.025
    assert average.floor.max() <= 0.51 <= average.ceiling.min()


def test_debugging():
    def late(variant, column="score"):
        rows = lib.load_study("debugging", variant=variant)
        return rows[column][rows.step > 4000].mean()

    assert all(late(bug) < 25 for bug in ("no step", "broadcast", "wrong axis"))
    assert late("not detached") > late("time limit") >= late("sound") == late("no copy") > 100
    assert late("sound") == pytest.approx(130, abs=5)
    assert 25 < late("past the end") < late("sound")
    assert late("past the end", "value") == pytest.approx(20, abs=0.1)
    assert abs(late("no step", "value")) < 1 < late("broadcast", "value") < 12
    assert late("wrong axis", "value") > 35
    assert scores("debugging", "value", variant="sound").max() > 25


def test_benchmark_page():
    record = lib.load_record("benchmark")
    ours, _, sb3, *_ = rows_of(record, "lander")
    assert lead_interval(ours, sb3)[0] > 1 and 1.5 < lead(ours, sb3).value < 2
    ours, lessons, sb3, *_ = rows_of(record, "turn")
    low, high = lead_interval(ours, sb3)
    assert low < 1 < high and sb3.seconds.value < lessons.seconds.value
    behind = [name for name in SEVEN if lead(*rows_of(record, name)).value < 1]
    assert behind == ["MountainCar"]
    for search in lib.load_record("tuning")["searches"]:
        _, middle, last = search["finalists_seconds"]
        assert search["learner"] == "sbx" or (last < middle) == (search["learner"] == "sb3")
        assert search["contest"] == "lander" or search["best"]["repeat"] > 1
