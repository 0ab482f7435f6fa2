"""The mended task: a turn that a pilot would accept."""

import math
from collections.abc import Callable

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from lib.envs.aircraft import DT, Controls
from lib.envs.checks import check_running, checked_render_mode, continuous_action
from lib.envs.elementwise import Value, abs, maximum, rows
from lib.envs.endings import Ending
from lib.envs.fleet import Fleet
from lib.envs.pictures import draw_flight
from lib.envs.sound_flight import Flight, draw_noise, draw_starts, fly, instruments, pick, put
from lib.envs.sound_physics import TRAVEL
from lib.envs.sound_rules import SCALE, Instruments, judge, reward_terms, worst_limit

Reward = Callable[[Instruments, Controls, Instruments], dict[str, Value]]
DIVISORS = np.array(SCALE, np.float32)


def pay(
    reward: Reward, before: Instruments, action: Controls, now: Instruments
) -> dict[str, Value]:
    """Call a reward function, which may be the reader's own."""
    terms = reward(before, action, now)
    if not isinstance(terms, dict):
        raise TypeError(
            f"The reward function returned a {type(terms).__name__}. "
            'Return a dict of named terms, such as {"time": -0.02}.'
        )
    return terms


def surface_movement(before: Instruments, now: Instruments) -> Value:
    """How far the elevator, aileron and rudder have moved between them, in degrees."""
    elevator = TRAVEL.elevator * abs(now.elevator - before.elevator)
    aileron = TRAVEL.aileron * abs(now.aileron - before.aileron)
    rudder = TRAVEL.rudder * abs(now.rudder - before.rudder)
    return (elevator + aileron + rudder) * 180 / math.pi


def tally(
    height_lost: Value, effort: Value, before: Instruments, now: Instruments
) -> tuple[Value, Value]:
    """A flight's height lost and its effort, one step later."""
    return maximum(height_lost, -now.height), effort + surface_movement(before, now)


def report(
    flight: Flight,
    now: Instruments,
    terms: dict[str, float],
    ending: Ending,
    height_lost: Value,
    effort: Value,
) -> dict:
    """One aircraft's `info` after a step."""
    return {
        "is_success": ending.success,
        "breach": worst_limit(now) if ending.terminated and not ending.success else "",
        "reward_terms": terms,
        "state": flight.state,
        "seconds": flight.steps * DT,
        "height_lost": float(height_lost),
        "effort": float(effort),
    }


def picture(flight: Flight) -> np.ndarray:
    state = flight.state
    return draw_flight(
        state.psi, flight.target, state.phi, state.theta, -state.z, flight.steps * DT
    )


class SoundTurn(gym.Env):
    """`Course/SoundTurn-v0`: turn to a new heading, and settle there at the starting height.

    The target is 45° to 180° to either side. Speed (±15 ft/s), bank (±10°), pitch (±2°) and the
    rates (±2°/s) start at random. `gust` is the gusts' standard deviation on each axis, in ft/s.
    With `model_error=0.2`, each episode makes each stability derivative 20% larger or smaller.
    `reward` is a function to use in place of `sound_rules.reward_terms`. It changes only the pay:
    the endings stay as they are. `reset` has no `options`: for another start, write a subclass.

    | index | observation (`sound_rules.read` restores names and units) | divided by |
    |---|---|---|
    | 0 | heading error, positive to the right | 1 rad |
    | 1, 2, 3 | height, climb, airspeed above 293.8 | 100 ft, 20 ft/s, 30 ft/s |
    | 4, 5 | angle of attack, sideslip | 0.1 rad |
    | 6, 7, 8 | roll, pitch and yaw rates | 0.3, 0.15, 0.15 rad/s |
    | 9, 10, 11 | bank, pitch, load factor above 1 | 0.5 rad, 0.15 rad, 0.5 |
    | 12 to 15 | where the controls are | their full travel |
    | 16 | time on target | 3 s |

    | action: a position from -1 to 1, every 0.2 s | full travel | top speed |
    |---|---|---|
    | 0 elevator, 2 aileron, 3 rudder | 20° | 40°/s |
    | 1 throttle | 3 ft/s² | 1.5 ft/s² a second |

    | reward: the sum of `info["reward_terms"]` | value |
    |---|---|
    | turn | 10 per radian of heading gained |
    | time, heading, height, climb, roll out, skid, effort, margin | together under 0.5 a step |
    | success, breach | +10, -50 |

    | ending | when |
    |---|---|
    | terminated, with `info["is_success"]` | for 3 s, heading and bank within 5°, height within 50 ft and climb within 10 ft/s |
    | terminated, with the limit in `info["breach"]` | beyond ±10° of attack or sideslip, ±60° of bank, ±30° of pitch, 230 to 360 ft/s, a load factor of 0 to 2.2, or ±500 ft |
    | truncated | after 60 s |

    `info` also has the twelve states, as `state`, and, for the flight so far, its `seconds`, `height_lost`
    (its lowest point, in ft) and `effort` (how far the three surfaces have moved, in degrees).
    The picture shows the heading, the target, the bank and the pitch.
    """  # noqa: E501

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / DT)}

    def __init__(
        self,
        gust: float = 5.0,
        model_error: float = 0.0,
        reward: Reward = reward_terms,
        render_mode: str | None = None,
    ) -> None:
        if not (0 <= gust <= 30 and 0 <= model_error < 1):
            raise ValueError("gust must be from 0 to 30 ft/s, and model_error from 0 to below 1.")
        if not callable(reward):
            raise TypeError(f"reward is {reward!r}: pass a function like sound_rules.reward_terms.")
        self.gust = gust
        self.model_error = model_error
        self.reward = reward
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = gym.spaces.Box(-100, 100, (len(SCALE),), np.float32)
        self.action_space = gym.spaces.Box(-1, 1, (4,), np.float32)
        self.running = False

    def reset(
        self, *, seed: int | None = None, options: dict | None = None
    ) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.flight = pick(draw_starts(self.np_random, 1, self.gust, self.model_error), 0)
        self.now = instruments(self.flight)
        self.height_lost: Value = 0.0
        self.effort: Value = 0.0
        self.running = True
        return self.observe(), {}

    def step(self, action: ArrayLike) -> tuple[np.ndarray, float, bool, bool, dict]:
        check_running(self.running)
        commands = Controls(*continuous_action(action, (4,)).tolist())
        noise = draw_noise(self.np_random, self.gust, (3,)).tolist()
        before = self.now
        self.now = fly(self.flight, commands, noise)
        paid = pay(self.reward, before, commands, self.now)
        terms = {name: float(value) for name, value in paid.items()}
        ending = judge(self.now, self.flight.steps)
        _, terminated, truncated = ending
        self.height_lost, self.effort = tally(self.height_lost, self.effort, before, self.now)
        self.running = not (terminated or truncated)
        info = report(self.flight, self.now, terms, ending, self.height_lost, self.effort)
        return self.observe(), float(sum(terms.values())), bool(terminated), bool(truncated), info

    def observe(self) -> np.ndarray:
        return np.fromiter(self.now, np.float32) / DIVISORS

    def render(self) -> np.ndarray | None:
        if self.render_mode is None:
            return None
        return picture(self.flight)


class SoundTurnBatch(Fleet):
    """Many `SoundTurn` aircraft at once: `gym.make_vec("Course/SoundTurn-v0", 64)`.

    Here `reward` is given arrays, with an entry for each aircraft.
    """

    def __init__(
        self,
        num_envs: int = 1,
        gust: float = 5.0,
        model_error: float = 0.0,
        reward: Reward = reward_terms,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(SoundTurn(gust, model_error, reward, render_mode), num_envs)
        self.gust = gust
        self.model_error = model_error
        self.reward = reward
        self.flights = draw_starts(self.np_random, num_envs, gust, model_error)

    def restart(self, which: np.ndarray) -> None:
        for rng, members in self.generators(which):
            starts = draw_starts(rng, len(members), self.gust, self.model_error)
            self.flights = put(self.flights, members, starts)
        self.now = instruments(self.flights)

    def next_noise(self) -> np.ndarray:
        """What renews the gusts in this step, with a column for each aircraft."""
        noise = np.empty((3, self.num_envs))
        for rng, members in self.generators(np.ones(self.num_envs, dtype=bool)):
            noise[:, members] = draw_noise(rng, self.gust, (3, len(members)))
        return noise

    def advance(self, actions: np.ndarray) -> tuple[Value, Ending]:
        commands = Controls(*actions.T)
        before = self.now
        self.now = fly(self.flights, commands, rows(self.next_noise()))
        try:
            self.terms = pay(self.reward, before, commands, self.now)
        except (TypeError, ValueError) as error:
            error.add_note(
                "In a fleet the reward function is given arrays, with an entry for each aircraft. "
                "Use NumPy's functions, with np.where in place of `if`, and & in place of `and`."
            )
            raise
        return sum(self.terms.values()), judge(self.now, self.flights.steps)

    def observe(self) -> np.ndarray:
        return np.array(self.now).T.astype(np.float32, order="C") / DIVISORS

    def draw(self, k: int) -> np.ndarray:
        return picture(pick(self.flights, k))
