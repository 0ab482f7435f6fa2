"""What the lessons on flight say about data/ and about their own outputs."""

import numpy as np
from quoting import Post
from stated import about
from stored_runs import column, seed_counts

import lib
from lib.envs.sound_rules import read

simulator = Post("flight-simulator")
sac = Post("flight-sac")
hacking = Post("reward-hacking")
four = Post("four-methods")

LEARNERS = ("table", "DQN", "SAC")
MEASURES = ("success", "breach", "seconds", "height_lost", "effort")
SUMMARY = "{} {} {} {} {}"  # a row of the table that the lesson prints, with one of each measure


def stored(learner, measure, kind="true"):
    return column("four-methods", measure, variant=learner, kind=kind)


def ranked(measure):
    """The learners, from the least of this measure to the most."""
    return sorted(LEARNERS, key=lambda learner: stored(learner, measure).mean())


def autopilot_row(bank, kind):
    """Its measures, from the printed table in which SAC has its stored results of this kind."""
    sac_row = " ".join(f"{stored('SAC', name, kind).mean():.1f}" for name in MEASURES)
    rows = four.prints(f"SAC {sac_row} autopilot, 45° {SUMMARY} autopilot, 52° {SUMMARY}")
    gentle, steep = rows[: len(MEASURES)], rows[len(MEASURES) :]
    return dict(zip(MEASURES, {45: gentle, 52: steep}[bank], strict=True))


class TestSimulator:
    def test_the_dutch_roll(self):
        real, imaginary, _, period = simulator.prints("Dutch roll {}+{}j {} s {} s")
        assert simulator.says("eigenvalues is {} + {}j") == (real, imaginary)
        assert simulator.says("once in about {} seconds") == period

    def test_what_luck_scores(self):
        finished = simulator.prints("finished in {} of")
        assert simulator.says("about one episode in {}") == 100 / finished
        simulator.says("None of our random episodes got above 0")
        assert simulator.prints("with a score above 0: {}") == 0
        idle = simulator.prints("no input: score {}")
        assert simulator.says("running out of time, that is {}") == idle
        sunk = -simulator.prints("final height {} ft")
        assert simulator.says("sunk more than the allowed {} ft") < sunk


class TestRewardHacking:
    def test_the_cheat(self):
        _, seconds = hacking.prints("score {}, in {} s")
        assert hacking.says("turns around in about {} seconds") == seconds
        _, sideslip = hacking.prints("sideslip (°) from {} to {}")
        assert hacking.says("skids sideways at {}°") == round(sideslip, -1)
        least, most = hacking.prints("load factor from {} to {}")
        assert hacking.says("hanging in the straps and {} times its own weight") == most
        assert least < 0
        hacking.says("It rolls on to its back")
        assert max(map(abs, hacking.prints("bank (°) from {} to {}"))) > 180

    def test_the_cheat_trained_for_longer(self):
        sac.says("trained for longer")
        assert lib.load_record("flight_sac")["steps"] > sac.prints("{} steps in")

    def test_the_formulas_hold(self):
        pairs = [
            hacking.prints(name + " {}, and by the formula {}")
            for name in ("load factor", "turn rate")
        ]
        error = max(abs(flown / formula - 1) for flown, formula in pairs)
        assert hacking.says("They do, to about {}") == 100 * error

    def test_the_cheap_way_out(self):
        penalties = hacking.prints("penalty for a breach {} {} {}")
        dive = np.array(hacking.prints("dive at once {} {} {}"))
        rows = hacking.prints("fly straight on {} {} {} autopilot {} {} {}")
        straight, autopilot = np.reshape(rows, (2, 3))
        hacking.says("The autopilot wins in every column")
        assert np.all(autopilot > np.maximum(dive, straight))
        too_cheap = tuple(np.array(penalties)[straight < dive])
        assert hacking.says("With a penalty of {} or {}, staying up is worse") == too_cheap

    def test_the_shipped_agents_record(self):
        record = lib.load_record("sound_turn_sac")
        longer = record["steps"] / hacking.prints("{} steps in")
        assert hacking.says("{} times the training") == longer
        assert four.says("with {} times the training") == longer
        hacking.says("with a little more elevator")
        elevator = lib.get_recipe("fast_sound_turn").settings.action_share[0]
        assert 1 < record["settings"]["action_share"][0] / elevator < 1.5
        starts = hacking.says("inside the envelope on all {} starts")
        assert starts == [record["test"]["episodes"], record["test"]["successes"]]

    def test_the_shipped_agents_time(self):
        row = " {} {} {} s"
        *_, shipped = hacking.prints("sound_turn_sac" + row)
        *_, autopilot = hacking.prints("autopilot" + row)
        hacking.says("finishes sooner than the autopilot")
        four.says("It beats the autopilot at 45°, but not at 52°")
        assert autopilot_row(52, "true")["seconds"] < shipped < autopilot

    def test_the_shipped_agents_flight(self):
        start = lib.TEST_SEED + int(hacking.runs("START = lib.TEST_SEED + {}"))
        episode = lib.rollout(lib.load_policy("sound_turn_sac"), "Course/SoundTurn-v0", start)
        flight = read(episode.observations)
        steepest = np.degrees(np.abs(flight.bank).max())
        usual = hacking.says("more steeply than the autopilot's {}°")
        assert usual == hacking.prints("bank {}°")
        assert usual < steepest
        assert about(hacking.says("sinks about {} ft")) == -flight.height.min()
        hacking.says("let their speed fall")
        assert flight.speed[-1] < flight.speed[0] - 10
        hacking.says("ends with some sideslip")
        assert np.degrees(abs(flight.beta[-1])) > 1


class TestFourMethods:
    def test_the_design(self):
        assert four.says("at most, and {} seeds") == seed_counts("four-methods")
        assert four.says("has run it on {} seeds") == seed_counts("four-methods")
        lowest = column("four-methods", "success", kind="true").min()
        assert four.says("whose axis starts at {}") < lowest

    def test_the_autopilot_wins(self):
        agents = lib.load_study("four-methods", kind="true")
        assert four.says("quicker and smoother than every one of the {} trained") == len(agents)
        four.says("It never fails")
        for bank in (45, 52):
            autopilot = autopilot_row(bank, "true")
            assert autopilot["success"] == 100
            assert autopilot["seconds"] < agents.seconds.min()
            assert autopilot["effort"] < agents.effort.min()

    def test_sac_is_the_best_learner(self):
        four.says("SAC is the only one that is nearly always right and never breaches")
        assert stored("SAC", "success").min() >= 99
        assert stored("SAC", "breach").max() == 0
        assert min(*stored("table", "breach"), *stored("DQN", "breach")) > 0
        table, dqn, effort = (stored(learner, "effort").mean() for learner in LEARNERS)
        assert four.says("uses {} the table's effort") == effort / table
        assert about(four.says("about {} of DQN's")) == effort / dqn
        four.says("SAC is next. DQN is slowest and uses by far the most effort")
        assert ranked("seconds") == ranked("effort") == ["SAC", "table", "DQN"]

    def test_the_table_matches_dqn(self):
        four.says("the table matches DQN's success, and is quicker")
        assert stored("table", "success").mean() >= stored("DQN", "success").mean()
        assert stored("table", "seconds").max() < stored("DQN", "seconds").min()
        four.says("The table also loses the least height")
        assert ranked("height_lost")[0] == "table"

    def test_a_different_aircraft(self):
        four.says("every learner loses something, and the two with buttons lose the most")
        table, dqn, sac_lost = (
            stored(learner, "success").mean() - stored(learner, "success", "off").mean()
            for learner in LEARNERS
        )
        assert 0 < sac_lost < min(table, dqn)
        four.says("The autopilot at 45° does not lose a single flight")
        assert autopilot_row(45, "off")["success"] == 100
        breach = autopilot_row(52, "off")["breach"]
        assert four.says("At 52° it breaches on about one flight in {}") == 100 / breach
