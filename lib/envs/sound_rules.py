"""What the pilot of the sound turn sees, must not do, and is paid.

Every value is a float, or for a fleet an array with an entry for each aircraft.
"""

from math import radians
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lib.envs.aircraft import U0, Controls
from lib.envs.elementwise import Count, Flag, Value, abs, negate
from lib.envs.endings import Ending, ending


class Instruments(NamedTuple):
    """The observation, in feet, seconds and radians."""

    heading_error: Value  # the shorter way to the target; positive is to the right
    height: Value  # the height above the start
    climb: Value  # the rate of climb
    speed: Value  # airspeed above 293.8 ft/s
    alpha: Value  # the angle of attack
    beta: Value  # the sideslip
    p: Value  # the roll rate
    q: Value  # the pitch rate
    r: Value  # the yaw rate
    bank: Value  # positive with the right wing down
    pitch: Value  # positive with the nose up
    load: Value  # the load factor, less the 1 of level flight
    elevator: Value  # where the elevator is, from -1 to 1
    throttle: Value  # where the throttle is
    aileron: Value  # where the aileron is
    rudder: Value  # where the rudder is
    held: Value  # steps in a row on target


# An observation is each instrument divided by its typical size.
SCALE = Instruments(
    heading_error=1,
    height=100,
    climb=20,
    speed=30,
    alpha=0.1,
    beta=0.1,
    p=0.3,
    q=0.15,
    r=0.15,
    bank=0.5,
    pitch=0.15,
    load=0.5,
    elevator=1,
    throttle=1,
    aileron=1,
    rudder=1,
    held=15,
)
# The middle of each allowed range, and its half-width.
ENVELOPE = {
    "alpha": (0, radians(10)),
    "beta": (0, radians(10)),
    "bank": (0, radians(60)),
    "pitch": (0, radians(30)),
    "speed": (295 - U0, 65),
    "load": (0.1, 1.1),
    "height": (0, 500),
}
# Success is to keep all of these within their bounds for HOLD_STEPS in a row.
ON_TARGET = {"heading_error": radians(5), "bank": radians(5), "height": 50, "climb": 10}
HOLD_STEPS = 15
MAX_STEPS = 300

PER_RADIAN = 10
SUCCESS = 10
# Inside the envelope a step costs less than 0.5, so at a discount of 0.99 or less no future can
# cost as much as a breach. Undiscounted, a minute of level flight costs about 30.
BREACH = -50


def read(observation: ArrayLike) -> Instruments:
    """One observation, or a row of them per aircraft or step, as named values with units."""
    return Instruments(*(np.asarray(observation) * SCALE).T)


def strain(i: Instruments) -> dict[str, Value]:
    """How much of each limit is used: above 1 is a breach."""
    return {name: abs(getattr(i, name) - mid) / half for name, (mid, half) in ENVELOPE.items()}


def worst_limit(i: Instruments) -> str:
    """The name of the limit that one aircraft strains most."""
    used = strain(i)
    return max(used, key=lambda name: used[name])


def on_target(i: Instruments) -> Flag:
    within: Flag = True
    for name, most in ON_TARGET.items():
        within = within & (abs(getattr(i, name)) < most)
    return within


def outcome(used: dict[str, Value], held: Value) -> tuple[Flag, Flag]:
    """Success and breach, from the `strain` and the steps on target. A breach cancels a success."""
    breach: Flag = False
    for share in used.values():
        breach = breach | (share > 1)
    return (held >= HOLD_STEPS) & negate(breach), breach


def judge(i: Instruments, steps: Count) -> Ending:
    """Whether the flight ends here, and how. The reward has no say in it."""
    success, breach = outcome(strain(i), i.held)
    return ending(success, failure=breach, out_of_time=steps >= MAX_STEPS)


def reward_terms(before: Instruments, action: Controls, i: Instruments) -> dict[str, Value]:
    """The parts of the reward for a step from `before` to `i`."""
    used = strain(i)
    success, breach = outcome(used, i.held)
    margin_used = sum((share > 0.8) * (5 * share - 4) ** 2 for share in used.values())
    nearly_there = np.exp(-((i.heading_error / 0.09) ** 2))
    elevator, throttle, aileron, rudder = action
    return {
        "turn": PER_RADIAN * (abs(before.heading_error) - abs(i.heading_error)),
        "time": -0.02,
        "heading": -0.07 * np.tanh(abs(i.heading_error) / 0.15),
        "height": -0.09 * np.tanh(abs(i.height) / 100) - 0.03 * used["height"],
        "climb": -0.02 * np.tanh(abs(i.climb) / 20),
        "roll out": -0.06 * np.tanh(abs(i.bank) / 0.2) * nearly_there,
        "skid": -0.08 * np.tanh(2.5 * used["beta"] ** 2),
        "effort": -0.01 * (elevator**2 + throttle**2 + aileron**2 + rudder**2),
        "margin": -0.13 * np.tanh(2 * margin_used),
        "success": SUCCESS * success,
        "breach": BREACH * breach,
    }
