import gymnasium as gym
import numpy as np
import pytest

import lib
from lib import viz
from lib.autopilot import autopilot
from lib.envs.sound_rules import read
from lib.stepping import Hold
from lib.viz.flight import states_and_times

TURN, SOUND = "Course/FlightTurn-v0", "Course/SoundTurn-v0"


def test_an_episode_of_the_sound_turn_gives_its_true_flight():
    episode = lib.rollout(autopilot, SOUND)
    states, times = states_and_times(episode)
    seen = read(episode.observations[1:])
    np.testing.assert_allclose([states[:, 7], -states[:, 11]], [seen.bank, seen.height], atol=1e-3)
    speeds = np.linalg.norm(np.diff(states[:, 9:], axis=0), axis=1) / np.diff(times)
    np.testing.assert_allclose(speeds, 293.8, rtol=0.1)


@pytest.mark.parametrize(("env_id", "expected"), [(TURN, [0, 0.6, 1.2]), (SOUND, [0.6, 1.2])])
def test_the_clock_counts_repeated_actions(env_id, expected):
    episode = lib.rollout(lambda _: np.zeros(4), Hold(gym.make(env_id), 3), max_steps=2)
    states, times = states_and_times(episode)
    assert times == pytest.approx(expected)
    np.testing.assert_allclose(states[:, 9], 293.8 * times, rtol=0.1)


@pytest.mark.parametrize("view", ["chase", "four"])
def test_an_episode_of_the_articles_task_replays_as_its_observations_do(view):
    episode = lib.rollout(None, TURN, max_steps=1)
    assert viz.flight_replay(episode, view).mp4 == viz.flight_replay(episode.observations, view).mp4


def test_the_four_views_are_an_option_and_other_views_are_refused():
    rows = np.zeros((1, 12))
    chase = viz.flight_replay(rows, view="chase")
    assert viz.flight_replay(rows).png == chase.png
    assert viz.flight_replay(rows, view="four").png != chase.png
    with pytest.raises(ValueError, match='\'cockpit\': pass "chase" or "four"'):
        viz.flight_replay(rows, view="cockpit")


def test_observations_with_no_position_in_them_ask_for_the_episode():
    observations = lib.rollout(None, SOUND).observations
    for rows in (observations, np.hstack([observations, observations])):
        with pytest.raises(ValueError, match=r"flight_replay\(episode\)"):
            viz.flight_replay(rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (np.zeros((5, 8)), "twelve states"),
        (np.zeros((0, 12)), "twelve states"),
        (np.zeros(12), "twelve states"),
        (np.full((5, 12), np.nan), "NaN"),
    ],
)
def test_what_is_not_a_flight_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        viz.flight_replay(rows)


def test_traces_of_an_episode_are_its_instruments():
    episode = lib.rollout(autopilot, SOUND, max_steps=10)
    seen = read(episode.observations)
    height = viz.flight_traces({"pilot": seen}).axes[2]
    np.testing.assert_array_equal([line.get_ydata() for line in height.lines], [seen.height])


def test_the_aircrafts_charts_refuse_another_task():
    episode = lib.rollout(None, "Pendulum-v1", max_steps=3)
    with pytest.raises(ValueError, match=r"read\(episode.observations\)"):
        viz.flight_traces({"pendulum": episode})
    with pytest.raises(ValueError, match=r"shape \(3, 1\).*four controls"):
        viz.controls(episode.actions)
