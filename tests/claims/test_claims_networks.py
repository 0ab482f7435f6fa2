"""What the lessons on DQN say about data/ and about their own outputs."""

from itertools import combinations

import numpy as np
import pytest
from quoting import Post
from scipy import stats
from stated import about
from stored_runs import by_seed, column, seed_counts, seeds, variants

import lib
from lib import viz

lander = Post("lander")
making = Post("making-dqn-work")
learn = Post("did-it-learn")
debugging = Post("debugging")

FAMOUS = ("target network", "double Q", "n-step returns", "duelling heads", "batched environments")


def final(variant):
    return column("ablation", variant=variant, kind="test")


def curves(variant, name="score"):
    return by_seed("ablation", name, variant=variant, kind="validation")


def updates_a_step(settings):
    return settings["updates"] / (settings["n_envs"] * settings["repeat"])


def lecture_averages():
    """For each run of the lecture's recipe, the mean of its last 100 training episodes."""
    episodes = [column("lecture", seed=seed, kind="episode") for seed in seeds("lecture")]
    return [viz.moving_average(scores, 100).round(2) for scores in episodes]


class TestLander:
    def test_the_shipped_network(self):
        settings = lib.load_record("q_net")["settings"]
        hidden = settings["hidden"]
        assert lander.says("it has {} layers of {}") == (len(hidden), hidden)
        assert lander.says("trained with rewards multiplied by {}") == settings["reward_scale"]
        discount = settings["gamma"] ** (1 / settings["repeat"])
        assert lander.says("a discount of about {} a step") == discount

    def test_the_stored_stages(self):
        stages = lib.load_record("lander_stages")["stages"]
        assert lander.says("at {} stages of its training") == len(stages)

    def test_the_lecture_study_has_the_lectures_settings(self):
        lander.says("runs the lecture's own settings to the end")
        settings = variants("lecture")["lecture"]
        hidden = settings["hidden"]
        assert lander.says("final agent has {} layers of {}") == (len(hidden), hidden)
        assert lander.says("batches of {}, a learning rate") == settings["batch_size"]
        assert lander.says("a learning rate of {} and an update") == settings["learning_rate"]
        lander.says("an update on every step")
        assert updates_a_step(settings) == 1
        assert lander.says(r"multiplies \varepsilon by {}") == settings["epsilon_decay"]
        assert lander.says("training episodes average {}, which") == settings["solved_at"]


class TestMakingDqnWork:
    def test_the_plain_agents_settings(self):
        plain = variants("ablation")["plain"]
        lander.says("We learn on every second step")
        updates = updates_a_step(plain) / (1 / 2)
        assert making.says("a smaller network, {} of the updates") == updates
        batch = plain["batch_size"] / lander.runs("sample(self.memory, {})")
        rate = plain["learning_rate"] / (lander.runs("lr={}e-4") * 1e-4)
        assert making.says("{} times the batch and the learning rate") == [batch, rate]
        assert making.says(r"learning rate, and \gamma = {}") == plain["gamma"]

    def test_the_full_agents_settings(self):
        full = variants("ablation")["full"]
        assert making.says("We keep n small, at {}") == full["n_step"]
        assert making.says("we fly {} landers at once") == full["n_envs"]
        assert making.says("hold each action for {} steps") == full["repeat"]
        assert making.says("0.995^4, about {}") == full["gamma"]
        assert making.says("after the first {} steps") == full["random_steps"]
        assert making.says("each turn makes {} updates") == full["updates"]
        assert making.says("Rewards are multiplied by {}") == full["reward_scale"]

    def test_the_ablations_design(self):
        ablation = variants("ablation")
        every = list(ablation.values())
        assert making.says("stored runs, {} seeds of each") == seed_counts("ablation")
        assert making.says("one line for each of {} seeds") == seed_counts("ablation")
        assert making.says("a bar the mean of {}") == seed_counts("ablation")
        assert making.says("a row for each of {} variants") == len(ablation)
        assert making.says("{} plausible stories") == sum(v.startswith("no ") for v in ablation)
        assert making.says("Each variant below had {} steps") == [s["steps"] for s in every]
        assert making.says("same number of updates and {} seeds") == seed_counts("ablation")
        assert len({updates_a_step(settings) for settings in every}) == 1
        assert making.says("then tested on {} episodes") == [s["test_episodes"] for s in every]
        making.says("also drops the layer normalisation")
        assert ablation["full"]["layer_norm"] and not ablation["no scaling"]["layer_norm"]

    def test_overestimation(self):
        def late_excess(variant):
            return np.mean((curves(variant, "predicted") - curves(variant, "actual"))[:, -3:])

        making.says("predicts a great deal, while it earns next to nothing")
        assert 150 < late_excess("plain") < 250
        making.says("predictions stay near the truth")
        assert abs(late_excess("full")) < 20
        peak = curves("plain", "predicted").mean(axis=0).max()
        assert about(making.says("predictions climb to nearly {}")) == peak
        making.says("real returns stay around zero or below")
        assert curves("plain", "actual").mean(axis=0).max() < 20
        ends = [curves("full", name)[:, -1].mean() for name in ("predicted", "actual")]
        assert about(making.says("both rise together to about {}")) == ends

    def test_forgetting(self):
        shown, stored = making.says("the first {} of {}.")
        assert stored == len(seeds("lecture"))
        assert list(making.runs("zip(axes, ({}, {}, {})")) == list(seeds("lecture")[: int(shown)])
        peak, drop = making.says("Each reaches {} and then drops by {} points or more, several")
        passed, later = making.says("has passed {} can be far below it {} steps later")
        assert later == variants("lecture")["lecture"]["validate_every"]
        falls = 0
        for seed in seeds("lecture")[: int(shown)]:
            curve = column("lecture", seed=seed, kind="validation")
            assert np.sum((np.maximum.accumulate(curve) > peak) & (curve < peak - drop)) >= 2
            falls += np.sum((curve[:-1] > passed) & (curve[1:] < passed - drop))
        assert falls > 0

    def test_which_additions_matter(self):
        full = final("full")
        making.says("With nothing added, the agent is no better than random")
        random = lander.prints("the random agent averages {}")
        assert final("plain").mean() == pytest.approx(float(random), abs=40)
        assert making.says("the {} famous additions, and it ends about as well") == len(FAMOUS)
        for part in FAMOUS:
            assert full.min() < final(f"no {part}").mean() < full.max()
        hurt = [v for v in variants("ablation") if v != "plain" and final(v).mean() < full.min()]
        number = making.says("The {} removals that cost the most are humble ones: scaling and held")
        assert number == len(hurt)
        assert set(hurt) == {"no scaling", "no held actions"}

    def test_which_additions_make_learning_sooner(self):
        full = curves("full").mean(axis=1)
        making.says("target network, n-step returns, duelling heads and averaged weights each make")
        making.says("own seeds are spread more widely than those gaps")
        for part in ("target network", "n-step returns", "duelling heads", "averaged weights"):
            assert 0 < full.mean() - curves(f"no {part}").mean() < np.ptp(full)
        making.says("Batched environments change neither panel")
        assert full.min() < curves("no batched environments").mean() < full.max()

    def test_the_live_run(self):
        validation = making.prints("s, validation {}")
        assert making.says("validation score climbs past {}") < validation


class TestDidItLearn:
    @pytest.fixture
    def tested(self):
        return column("ten_seeds", kind="test")

    @pytest.fixture
    def validation(self):
        return by_seed("ten_seeds", kind="validation")

    def test_the_ten_runs(self):
        ten = seeds("ten_seeds")
        assert learn.says("Here are {} runs of") == len(ten)
        assert learn.says("{} stored runs of the same code") == len(ten)
        assert learn.says("these {} runs have the seeds {} to {}") == (len(ten), ten[0], ten[-1])

    def test_the_luck_of_the_seed(self, tested, validation):
        learn.says("at the end, when these runs agree best")
        assert np.ptp(tested) < np.ptp(validation, axis=0).min()
        halfway = validation[:, validation.shape[1] // 2 - 1]
        assert np.ptp(halfway) > learn.says("curves above are more than {} points apart")
        learn.says("Our agent often differed from itself by that much")
        gap = learn.says("beats method B by {} points")
        assert np.mean([abs(a - b) > gap for a, b in combinations(tested, 2)]) > 1 / 4

    def test_the_training_score_is_too_low(self, tested):
        episodes = [column("ten_seeds", seed=seed, kind="episode") for seed in seeds("ten_seeds")]
        shortfall = tested - [scores[-100:].mean() for scores in episodes]
        learn.says("the training score is a little too low on average")
        assert 0 < shortfall.mean() < 15
        assert learn.says("in one run by {} points") == shortfall.max()

    def test_picking_the_best_checkpoint(self, tested, validation):
        gain = validation.max(axis=1).mean() - validation[:, -1].mean()
        assert about(learn.says("best checkpoint is about {} points better")) == gain
        learn.says("On the test it is no better at all")
        rows = lib.load_study("ten_seeds")
        picked = dict(zip(seeds("ten_seeds"), tested, strict=True))
        picked |= {row.seed: row.score for row in rows[rows.kind == "test_best"]}
        assert np.mean(list(picked.values())) <= tested.mean()
        learn.says("which nobody picked, scores the same on both")
        assert validation[:, -1].mean() == pytest.approx(tested.mean(), abs=2)

    def test_the_ablations_intervals(self):
        def difference(a, b, axis=-1):
            return stats.trim_mean(a, 0.25, axis=axis) - stats.trim_mean(b, 0.25, axis=axis)

        def interval(variant):
            samples = final(variant), final("full")
            result = stats.bootstrap(samples, difference, method="percentile", rng=0)
            return result.confidence_interval

        intervals = {name: interval(name) for name in variants("ablation") if name != "full"}
        assert learn.says("from {} stored seeds on each side") == seed_counts("ablation")
        assert learn.says("{} horizontal intervals. Most cross zero") == len(intervals)
        assert np.mean([low < 0 < high for low, high in intervals.values()]) > 1 / 2
        learn.says("no held actions, no scaling and the plain agent lie wholly below")
        below = {name for name, (_, high) in intervals.items() if high < 0}
        assert below == {"no held actions", "no scaling", "plain"}

    def test_five_runs_were_unlucky(self, tested):
        full = final("full")
        assert learn.says("{} runs in the ablation average {}") == (len(full), full.mean())
        ten = learn.says("{} runs of the very same agent average {}")
        assert ten == (len(tested), tested.mean())
        assert variants("ten_seeds")["full"] == variants("ablation")["full"]
        learn.says("so many removals seem to help a little")
        assert sum(final(variant).mean() > full.mean() for variant in variants("ablation")) >= 4

    def test_the_lecture_studys_design(self):
        settings = variants("lecture")["lecture"]
        assert learn.says("with the batched loss, on {} seeds") == len(seeds("lecture"))
        assert learn.says("{} stored runs of the lecture's recipe") == len(seeds("lecture"))
        assert learn.says("episodes average more than {}") == settings["solved_at"]
        assert learn.says("is allowed {} steps") == settings["steps"]
        minutes = column("lecture", "seconds", kind="test") / 60
        assert learn.says("Each run takes {} to {} minutes") == (minutes.min(), minutes.max())

    def test_the_lectures_run_was_not_lucky(self):
        goal = variants("lecture")["lecture"]["solved_at"]
        solved = [np.argmax(average >= goal) + 1 for average in lecture_averages()]
        episode, runs = learn.says("Episode {} falls inside our {}, towards the slow end")
        assert runs == len(solved)
        assert np.median(solved) < episode < max(solved)
        assert learn.says("got there at episode {}") == episode
        assert lander.says("which took it {} episodes") == episode

    def test_the_lectures_curves(self):
        start, end = learn.says("rising from about {} to {}")
        firsts = [average[0] for average in lecture_averages()]  # single episodes, far apart
        assert start == np.mean(firsts).round(-2)
        assert end == variants("lecture")["lecture"]["solved_at"]

    def test_the_lectures_agents_differ(self):
        ends = [average[-1] for average in lecture_averages()]
        assert learn.says("All {} stopped at the same training score") == len(ends)
        assert np.ptp(ends) < 5
        spread = np.ptp(column("lecture", kind="test"))
        assert about(learn.says("tested some {} points apart")) == spread


def late(variant, name="score"):
    """The mean over the second half of the debugging lesson's runs."""
    rows = lib.load_study("debugging", variant=variant)
    return rows[name][rows.step > rows.step.max() / 2].mean()


class TestDebugging:
    def test_the_design(self):
        agents = len(variants("debugging"))
        assert debugging.says("plant {} real bugs") == agents - 1
        assert debugging.says("We try all {} on") == agents
        assert debugging.says("function below on {} seeds") == seed_counts("debugging")
        assert debugging.says("We cut episodes off at {} steps") == column("debugging").max()
        steps = by_seed("debugging", "step", variant="sound")
        assert debugging.says("After every {} steps") == np.diff(steps)

    def test_the_scores(self):
        bugs = [variant for variant in variants("debugging") if variant != "sound"]
        assert debugging.says("sound agent scores well above {}") < late("sound")
        assert about(debugging.says("wanders at about {}")) == late("sound")
        flat = {bug for bug in bugs if late(bug) < 25}
        assert flat == {"no step", "broadcast", "wrong axis"}
        assert debugging.says("{} different bugs give much the same flat line") == len(flat)
        assert debugging.says("{} broken agents stay near the bottom") == len(flat)
        debugging.says("one is erratic")
        assert 25 < late("past the end") < late("sound")
        unharmed = {bug for bug in bugs if late(bug) >= late("sound")}
        assert unharmed == {"no copy", "time limit", "not detached"}
        assert debugging.says("{} broken agents do as well as") == len(unharmed)
        assert debugging.says("{} broken agents do at least as well") == len(unharmed)

    def test_the_bugs_that_do_no_harm(self):
        debugging.says("The missing copy changes nothing at all")
        sound = column("debugging", variant="sound")
        assert np.array_equal(column("debugging", variant="no copy"), sound)
        debugging.says("The time limit's bug hardly moves the curve")
        assert late("time limit") == pytest.approx(late("sound"), rel=0.05)
        debugging.says("does not detach its target is the best of all")
        assert max(variants("debugging"), key=late) == "not detached"

    def test_the_values(self):
        value = {variant: late(variant, "value") for variant in variants("debugging")}
        assert about(debugging.says("The sound agent settles near {}")) == value["sound"]
        assert debugging.says("With no step it stays near {}") == value["no step"]
        assert debugging.says("with the broadcast near {}") == value["broadcast"]
        assert about(debugging.says("wrong axis it climbs to about {}")) == value["wrong axis"]
        rest = [value[bug] for bug in ("past the end", "not detached", "time limit", "no copy")]
        assert about(debugging.says("The rest settle near {}")) == rest
        truth = debugging.says("The dashed line is the truth, {}")
        debugging.says("It is exactly right about the balanced pole")
        assert value["past the end"] == pytest.approx(float(truth), abs=0.1)
        debugging.says("even the sound agent stays a little too high")
        assert by_seed("debugging", "value", variant="sound").mean(axis=0).min() > truth
        assert column("debugging", "value", variant="sound").max() > 25
        assert debugging.says("and {} is a bug") == value["wrong axis"] / truth

    def test_the_probes(self):
        assert debugging.says("The course has {} probes") == debugging.prints("all {} probes")
        assert debugging.says("q, and finds {}") == debugging.prints("past the end [{}.")
