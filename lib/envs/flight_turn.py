"""The article's task: turn a linear aircraft through 180 degrees."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import expm

from lib.envs.aircraft import DT, U0, linear_model, to_earth
from lib.envs.checks import check_running, checked_render_mode, continuous_action
from lib.envs.elementwise import Count, Value, abs, look_up, rows, sin, tan
from lib.envs.endings import Ending, ending
from lib.envs.fleet import Fleet
from lib.envs.pictures import draw_flight

G = 9.81  # the article's value, although its lengths are in feet
MAX_STEPS = 500
BONUS_AT = np.array([-0.7, 0.0, 0.7, 0.95, np.inf])  # the last entry: all four are paid
BONUS = np.array([10.0, 10.0, 20.0, 20.0, 0.0])

# With the controls a held, (s, a)' = SYSTEM (s, a), so (s, a) at time t is expm(SYSTEM t) (s, a).
SYSTEM = np.vstack([np.hstack(linear_model(G)), np.zeros((4, 13))])
# Position is not linear. It is the integral of velocity, by Gauss's three-point rule.
NODES = (0.5 - 0.15**0.5, 0.5, 0.5 + 0.15**0.5)
WEIGHTS = (DT * 5 / 18, DT * 8 / 18, DT * 5 / 18)
# One product gives the nine states at each node and at the end, then their final derivatives.
STEP = np.vstack(
    [expm(SYSTEM * DT * node)[:9] for node in (*NODES, 1)] + [(SYSTEM @ expm(SYSTEM * DT))[:9]]
)


class State(NamedTuple):
    """The observation: the twelve states, then their derivatives. `State()` is the start."""

    u: Value = 0.0
    alpha: Value = 0.0
    q: Value = 0.0
    theta: Value = 0.0
    beta: Value = 0.0
    p: Value = 0.0
    r: Value = 0.0
    phi: Value = 0.0
    psi: Value = 0.0
    x: Value = 0.0
    y: Value = 0.0
    z: Value = 0.0
    u_dot: Value = 0.0
    alpha_dot: Value = 0.0
    q_dot: Value = 0.0
    theta_dot: Value = 0.0
    beta_dot: Value = 0.0
    p_dot: Value = 0.0
    r_dot: Value = 0.0
    phi_dot: Value = 0.0
    psi_dot: Value = 0.0
    x_dot: Value = 0.0
    y_dot: Value = 0.0
    z_dot: Value = 0.0


def velocity(linear: Sequence[Value]) -> tuple[Value, Value, Value]:
    """The velocity over the earth, from the nine linear states."""
    u, alpha, _q, theta, beta, _p, _r, phi, psi = linear
    speed = U0 + u
    return to_earth(speed, speed * sin(beta), speed * tan(alpha), phi, theta, psi)


def fly(state: Sequence[Value], action: Sequence[Value]) -> State:
    """The state after the controls have been held for one step."""
    linear = rows(STEP.dot(np.array([*state[:9], *action])))
    x, y, z = state[9:12]
    for node, weight in enumerate(WEIGHTS):
        x_dot, y_dot, z_dot = velocity(linear[9 * node : 9 * node + 9])
        x = x + weight * x_dot
        y = y + weight * y_dot
        z = z + weight * z_dot
    end = linear[27:36]
    rates = linear[36:]
    return State._make([*end, x, y, z, *rates, *velocity(end)])


def reward_terms(state: State, steps: Count, paid: Count) -> dict[str, Value]:
    """The article's seven terms after `steps` steps, with `paid` bonuses already collected."""
    c = -state.x_dot / (state.x_dot**2 + state.y_dot**2 + state.z_dot**2 + 1e-30) ** 0.5
    t = steps * DT
    return {
        "time": 0.0,
        "bank": 0.0,
        "altitude": -0.2 * abs(state.z) / 1000,
        "nose": 0.2 * (c - 1),
        "once": look_up(BONUS, paid) / t * (c > look_up(BONUS_AT, paid)),
        "done": 100 / t * ((c > 0.95) & (abs(state.z) < 100)),
        "over": 0.0 - (steps >= MAX_STEPS),
    }


def judge(terms: Mapping[str, Value]) -> Ending:
    """The flight ends when "done" or "over" is paid. The article's task has no way to fail."""
    return ending(success=terms["done"] > 0, failure=False, out_of_time=terms["over"] < 0)


def report(terms: Mapping[str, Value], steps: int) -> dict:
    """One aircraft's `info` after a step."""
    return {"is_success": judge(terms).success, "reward_terms": terms, "seconds": steps * DT}


def picture(state: State, steps: int) -> np.ndarray:
    return draw_flight(state.psi, math.pi, state.phi, state.theta, -state.z, steps * DT)


class FlightTurn(gym.Env):
    """`Course/FlightTurn-v0`: reverse course, and end within 100 ft of the starting height.

    This keeps the source article's physics and rewards, faults included: g is 9.81 although
    lengths are in feet, and nothing keeps the aircraft where a linear model is valid.
    `Course/SoundTurn-v0` fixes them. Every episode starts from the same state, all zeros.

    | observation | meaning | unit |
    |---|---|---|
    | 0 | u, speed above 293.8 ft/s | ft/s |
    | 1, 2, 3 | angle of attack, pitch rate, pitch | rad, rad/s, rad |
    | 4, 5, 6 | sideslip, roll rate, yaw rate | rad, rad/s, rad/s |
    | 7, 8 | bank, heading (never wrapped) | rad |
    | 9, 10, 11 | x, y, z (z points down) | ft |
    | 12 to 23 | the derivatives of 0 to 11 (zeros at reset) | per second |

    | action, clipped to [-1, 1] and held for 0.2 s | unit |
    |---|---|
    | 0 elevator, 2 aileron, 3 rudder | rad |
    | 1 throttle | ft/s² |

    With t the time and c the cosine between the velocity and (-1, 0, 0), the reward is the sum
    of `info["reward_terms"]`:

    | term | value |
    |---|---|
    | time, bank | 0: the article gives them no weight |
    | altitude | -0.2 abs(z) / 1000 |
    | nose | 0.2 (c - 1) |
    | once | the first unpaid of 10/t at c > -0.7 and c > 0, 20/t at c > 0.7 and c > 0.95 |
    | done | 100/t when c > 0.95 and abs(z) < 100 |
    | over | -1 at step 500 |

    | ending | when |
    |---|---|
    | terminated, with `info["is_success"]` | "done" is paid |
    | truncated | step 500, without success |

    `info` also has the `seconds` flown so far. The picture shows the heading, bank and pitch.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / DT)}

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = gym.spaces.Box(-1e7, 1e7, (len(State._fields),), np.float32)
        self.action_space = gym.spaces.Box(-1, 1, (4,), np.float32)
        self.running = False

    def reset(
        self, *, seed: int | None = None, options: dict | None = None
    ) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.state = State()
        self.steps = 0
        self.paid = 0
        self.running = True
        return self.observe(), {}

    def step(self, action: ArrayLike) -> tuple[np.ndarray, float, bool, bool, dict]:
        check_running(self.running)
        self.state = fly(self.state, continuous_action(action, (4,)).tolist())
        self.steps += 1
        terms = reward_terms(self.state, self.steps, self.paid)
        self.paid += bool(terms["once"])
        _, terminated, truncated = judge(terms)
        self.running = not (terminated or truncated)
        info = report(terms, self.steps)
        return self.observe(), float(sum(terms.values())), bool(terminated), bool(truncated), info

    def observe(self) -> np.ndarray:
        return np.fromiter(self.state, np.float32)

    def render(self) -> np.ndarray | None:
        if self.render_mode is None:
            return None
        return picture(self.state, self.steps)


class FlightTurnBatch(Fleet):
    """Many `FlightTurn` aircraft at once: `gym.make_vec("Course/FlightTurn-v0", 32)`."""

    def __init__(self, num_envs: int = 1, render_mode: str | None = None) -> None:
        super().__init__(FlightTurn(render_mode), num_envs)
        self.states = np.zeros((len(State._fields), num_envs))  # a `State` to a column
        self.steps = np.zeros(num_envs, dtype=int)
        self.paid = np.zeros(num_envs, dtype=int)

    def restart(self, which: np.ndarray) -> None:
        self.states[:, which] = 0
        self.steps[which] = 0
        self.paid[which] = 0

    def advance(self, actions: np.ndarray) -> tuple[Value, Ending]:
        state = fly(rows(self.states[:12]), rows(actions.T))
        self.states = np.array(state)
        self.steps += 1
        self.terms = reward_terms(state, self.steps, self.paid)
        self.paid += self.terms["once"] > 0
        return sum(self.terms.values()), judge(self.terms)

    def observe(self) -> np.ndarray:
        return self.states.T.astype(np.float32, order="C")

    def draw(self, k: int) -> np.ndarray:
        return picture(State(*self.states[:, k]), self.steps[k])
