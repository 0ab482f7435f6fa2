"""What the lessons after flight say about data/ and about their own outputs."""

import numpy as np
import pytest
from quoting import Post
from stated import about
from stored_runs import by_seed, column, seed_counts, seeds, variants

import lib

gradients = Post("policy-gradients")
imitation = Post("imitation")
model = Post("model-based")
play = Post("self-play")
own = Post("your-own-problem")


def flying_seconds(steps):
    return steps * Post("flight-simulator").says(r"\Delta t = {} seconds")


def pole(variant):
    return by_seed("policy-gradients", variant=variant)


class TestPolicyGradients:
    def test_the_design(self):
        on_the_pole = set(variants("policy-gradients")) - {"lander"}
        assert gradients.says("We compare {} versions on the pole") == len(on_the_pole)
        assert gradients.says("function below on {} seeds") == seed_counts("policy-gradients")

    def test_what_each_repair_bought(self):
        baseline = pole("with a baseline").mean() - pole("REINFORCE").mean()
        epochs = pole("PPO").mean() - pole("actor-critic").mean()
        gradients.says("The baseline helps a little")
        gradients.says("in place of one is the large gain")
        assert 0 < 2 * baseline < epochs
        settled = pole("PPO")[:, 6:]
        full = gradients.says("for the full {} steps on every seed, and keeps doing so")
        assert full == settled.max(axis=1)
        assert settled.min() > full - 10
        assert gradients.says("PPO soon reaches {} and stays there") == settled.mean()

    def test_without_the_clip(self):
        gradients.says("and then a run can collapse at any time")
        steps = by_seed("policy-gradients", "step", variant="PPO")[0]
        assert gradients.says("just as fast for the first {} steps") == steps[1]
        assert pole("PPO, no clip")[:, :2].mean() >= pole("PPO")[:, :2].mean()
        assert pole("PPO, no clip")[:, 6:].min() < 150

    def test_ppo_beside_dqn(self):
        ppo = lib.load_study("policy-gradients", variant="lander")
        runs = lib.load_record("benchmark")["runs"]
        dqn = [run for run in runs if run["learner"] == "fast_lander"]
        dqn_steps = [run["steps"] for run in dqn]
        assert gradients.says("PPO's {} stored runs") == len(ppo)
        assert gradients.says("the benchmark's {} runs") == len(dqn)
        gradients.says("Both solve it")
        assert ppo.score.min() > 200
        assert all(run["solved"] for run in dqn)
        ratio = np.median(ppo.step) / np.median(dqn_steps)
        assert gradients.says("median run needs {} times the steps") == ratio
        gradients.says("the two ranges overlap")
        assert ppo.step.min() < max(dqn_steps)
        gaps = [np.gcd.reduce(ppo.step.astype(int)), lib.get_recipe("fast_lander").validate_every]
        assert about(gradients.says("Both validate about every {} steps")) == gaps
        assert gradients.says("steps, and stop at {}") == lib.get_recipe("fast_lander").stop_at


class TestImitation:
    def test_the_first_clone(self):
        labels = imitation.prints("({}, 17)")
        assert imitation.says("That is {} minutes of flying") == flying_seconds(labels) / 60
        idle = imitation.prints("centred: {} the clone")
        assert imitation.says("doing nothing is wrong by {}") == idle
        imitation.says("it will fail most of its flights")
        assert imitation.prints("{} of 100 flights succeed") < 50
        imitation.says("its error is many times as large")
        recorded = imitation.prints("new expert flights: {}")
        assert imitation.prints("error on its own flights: {}") > 5 * recorded

    def test_more_recordings_do_not_help(self):
        assert imitation.says("function below on {} seeds") == seed_counts("imitation")
        labels = column("imitation", "labels", variant="cloning")
        more = imitation.says("{} times as many recordings do not help")
        assert more == labels.max() / labels.min()
        success = by_seed("imitation", "success", variant="cloning")
        assert success[:, -1].mean() <= success[:, 0].mean()
        assert about(imitation.says("success wanders at around {}")) == success.mean() / 100
        imitation.says("its error stays high")
        assert by_seed("imitation", "error", variant="cloning").mean(axis=0).min() > 25

    def test_dagger(self):
        success = by_seed("imitation", "success", variant="DAgger")
        imitation.says("The two methods share their first round")
        cloning = by_seed("imitation", "success", variant="cloning")
        assert np.array_equal(success[:, 0], cloning[:, 0])
        imitation.says("DAgger gets worse before it gets better")
        assert success[:, 1].mean() < success[:, 0].mean()
        assert imitation.says("then rises to {} percent") == success[:, -1]
        labels = by_seed("imitation", "labels", variant="DAgger")
        enough = imitation.says("From {} labels on, every seed succeeds on every test start")
        assert enough == labels[labels > labels[success < 100].max()].min()
        error = by_seed("imitation", "error", variant="DAgger")[:, -1].mean()
        assert imitation.says("falls to about {} percent") == error


def steps_to_succeed(study, **where):
    """For each seed, the steps after which it first succeeded on 90% of the starts."""
    rows = lib.load_study(study, **where)
    good = rows[rows.success >= 90]
    return np.array([good.step[good.seed == seed][0] for seed in seeds(study, **where)])


class TestModelBased:
    @pytest.fixture
    def planner(self):
        return steps_to_succeed("model-based")

    @pytest.fixture
    def sac(self):
        return steps_to_succeed("four-methods", variant="SAC", kind="progress")

    def test_the_design(self, planner, sac):
        assert model.says("function below on {} seeds") == len(planner)
        assert model.says("SAC's {} runs") == len(sac)

    def test_how_long_each_flew(self, planner, sac):
        model.says("after a few hundred steps, which is a minute or two")
        assert 200 < np.median(planner) < 600
        assert 1 <= flying_seconds(np.median(planner)) / 60 <= 2
        model.says("SAC takes a few hundred thousand, or about a day")
        assert 200_000 < np.median(sac) < 600_000
        assert flying_seconds(np.median(sac)) / 3600 == pytest.approx(24, rel=0.1)
        success = by_seed("model-based", "success").mean(axis=0)
        assert about(model.says("The planner is near {} percent")) == success

    def test_the_saving(self, planner, sac):
        saving = np.median(sac) / np.median(planner)
        assert model.says("a saving of about {} times") == saving
        assert model.says("needed about {} times fewer steps") == saving
        assert saving > 700

    def test_three_random_flights_were_mostly_enough(self):
        first = by_seed("model-based", "success")[:, 0]
        enough = model.says("{} of these {} needed nothing more")
        assert enough == (np.sum(first >= 90), len(first))
        model.says("Our live run was unlucky")
        assert 100 * model.prints("of 20 flights, {} succeed") / 20 < first.min()


class TestSelfPlay:
    def test_the_design(self):
        assert play.says("function below on {} seeds") == seed_counts("self-play")
        assert play.says("says that after {} rounds") == column("self-play", "round").max()

    def test_the_latest_response_stays_beatable(self):
        gap = by_seed("self-play", "gap", variant="latest")
        play.says("about as easy to beat as the aimless pair")
        assert gap[:, -1].min() > 0.8
        play.says("the floor and the ceiling never meet")
        assert gap.min() > 0.2

    def test_averaging_finds_the_games_value(self):
        gap = by_seed("self-play", "gap", variant="average")
        start, end = play.says("falls from above {} to about {}, on every seed")
        assert start < gap[:, 0].min()
        assert end == gap[:, -1]
        value = play.says("we now know it, about {}")
        assert by_seed("self-play", "floor", variant="average")[:, -1].max() <= value
        assert by_seed("self-play", "ceiling", variant="average")[:, -1].min() >= value

    def test_each_side_tosses_a_coin(self):
        play.says("each side tosses a coin")
        for side in ("hunter", "prey"):
            _, *chances = play.prints(side + "'s left, straight, right: [{}. {} {}]")
            assert np.allclose(chances, 1 / 2, atol=0.05)


class TestYourOwnProblem:
    def test_the_tuned_controller(self):
        degrees = -own.prints("PID, tuned {}") / 24
        assert about(own.says("within about {} of a degree")) == degrees

    def test_the_studys_figure(self):
        rows = ("one thermometer", "one, with memory", "three thermometers")
        one, memory, three = (own.prints(row + " {} {} {} to {}") for row in rows)
        counts, means, _, _ = zip(one, memory, three, strict=True)
        assert own.says("{} seeds of PPO for each observation") == counts
        assert about(own.says("PPO scores about {} with one thermometer")) == means[0]
        assert own.says("{} with memory and") == means[1]
        assert own.says("{} with three thermometers. In each row") == means[2]

    def test_what_the_score_hides(self):
        row = " {} {} °C {} kW"
        *_, pid = own.prints("PID" + row)
        *_, rule = own.prints("rule, three thermometers" + row)
        assert about(own.says("changes the power nearly {} times as much")) == rule / pid
