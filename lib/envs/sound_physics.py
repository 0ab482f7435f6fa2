"""The P2V-7 with real gravity and full attitude kinematics. Its aerodynamics stay linear.

Every value is a float, or for a fleet an array with an entry for each aircraft.
"""

from collections.abc import Sequence
from math import radians
from typing import NamedTuple

from lib.envs.aircraft import DT, U0, Controls, Derivatives, to_earth
from lib.envs.elementwise import Value, asin, atan, clip, cos_sin

G = 32.174  # ft/s²
# Each control's full range, and the share of that range that it can move in a step.
TRAVEL = Controls(elevator=radians(20), throttle=3.0, aileron=radians(20), rudder=radians(20))
SLEW = Controls(elevator=0.4, throttle=0.1, aileron=0.4, rudder=0.4)


class State(NamedTuple):
    """The linear model's twelve states, with three velocities in place of u, alpha and beta.

    `State()` is level flight.
    """

    U: Value = U0  # velocity towards the nose
    w: Value = 0.0  # velocity towards the floor
    q: Value = 0.0  # pitch rate
    theta: Value = 0.0  # pitch
    v: Value = 0.0  # velocity towards the right wing
    p: Value = 0.0  # roll rate
    r: Value = 0.0  # yaw rate
    phi: Value = 0.0  # bank
    psi: Value = 0.0  # heading
    x: Value = 0.0  # position along heading 0
    y: Value = 0.0  # position to the right of that
    z: Value = 0.0  # position downwards


class Gust(NamedTuple):
    """The velocity of the air along the body's axes. `Gust()` is still air."""

    forward: Value = 0.0
    right: Value = 0.0
    down: Value = 0.0


def move_controls(positions: Sequence[Value], commands: Sequence[Value]) -> Controls:
    """Each control goes as far towards its command as it can in a step. Both run from -1 to 1."""
    return Controls._make(map(move_towards, positions, commands, SLEW))


def move_towards(position: Value, command: Value, most: Value) -> Value:
    return position + clip(command - position, -most, most)


def air_data(
    state: Sequence[Value], controls: Sequence[Value], gust: Sequence[Value], d: Derivatives
) -> tuple[Value, Value, Value, Value]:
    """The airspeed above U0, angle of attack, sideslip and load factor."""
    U, w, q, _theta, v = state[:5]
    elevator, _throttle, _aileron, _rudder = controls
    gust_forward, gust_right, gust_down = gust
    forward = U - gust_forward
    right = v - gust_right
    down = w - gust_down
    speed = (forward * forward + right * right + down * down) ** 0.5
    u = speed - U0
    alpha = atan(down / forward)
    beta = asin(right / speed)
    n = 1 - (d.Z_u * u + d.Z_alpha * alpha + d.Z_q * q + d.Z_de * TRAVEL.elevator * elevator) / G
    return u, alpha, beta, n


def rates(
    state: Sequence[Value], controls: Sequence[Value], gust: Sequence[Value], d: Derivatives
) -> tuple[Value, ...]:
    """The derivatives of the twelve states."""
    U, w, q, theta, v, p, r, phi, psi, _x, _y, _z = state
    elevator, throttle, aileron, rudder = controls
    de = elevator * TRAVEL.elevator
    dt = throttle * TRAVEL.throttle
    da = aileron * TRAVEL.aileron
    dr = rudder * TRAVEL.rudder
    u, alpha, beta, n = air_data(state, controls, gust, d)
    cos_phi, sin_phi = cos_sin(phi)
    cos_theta, sin_theta = cos_sin(theta)
    side_force = d.Y_beta * beta + d.Y_p * p + d.Y_r * r + d.Y_dr * dr

    U_dot = d.X_u * u + d.X_alpha * alpha + d.X_dt * dt - G * sin_theta + r * v - q * w
    v_dot = side_force + G * cos_theta * sin_phi + p * w - r * U
    w_dot = G * (cos_theta * cos_phi - n) + q * U - p * v

    p_dot = d.L_beta * beta + d.L_p * p + d.L_r * r + d.L_da * da + d.L_dr * dr
    q_dot = d.M_alpha * alpha + d.M_q * q + d.M_alphadot * w_dot / U0 + d.M_de * de
    r_dot = d.N_beta * beta + d.N_p * p + d.N_r * r + d.N_da * da + d.N_dr * dr

    psi_dot = (q * sin_phi + r * cos_phi) / cos_theta
    theta_dot = q * cos_phi - r * sin_phi
    phi_dot = p + psi_dot * sin_theta

    velocity = to_earth(U, v, w, phi, theta, psi)
    return U_dot, w_dot, q_dot, theta_dot, v_dot, p_dot, r_dot, phi_dot, psi_dot, *velocity


def runge_kutta(
    state: Sequence[Value], controls: Sequence[Value], gust: Sequence[Value], d: Derivatives
) -> State:
    """The state one step later, by the classic fourth-order rule."""
    slopes = [rates(state, controls, gust, d)]
    for time in (DT / 2, DT / 2, DT):
        trial = [x + time * k for x, k in zip(state, slopes[-1], strict=True)]
        slopes.append(rates(trial, controls, gust, d))
    columns = zip(state, *slopes, strict=True)
    return State._make([x + DT / 6 * (k1 + 2 * (k2 + k3) + k4) for x, k1, k2, k3, k4 in columns])
