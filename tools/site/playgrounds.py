"""Export the playgrounds' constants and weights from `lib` and the posts, as ES modules."""

import json
from collections.abc import Callable
from dataclasses import asdict
from inspect import signature

import numpy as np
from gymnasium.envs.box2d import lunar_lander

import lib
from lib.autopilot import K, autopilot
from lib.envs import aircraft, gridworld, sound_flight, sound_physics, sound_rules, sound_turn
from lib.runs.files import plain
from tools import ROOT
from tools.definitions import definitions

FOLDER = ROOT / "assets" / "playgrounds" / "data"


def default(function: Callable, name: str) -> float:
    return signature(function).parameters[name].default


def constants(owner: object, names: str) -> dict[str, object]:
    return {name: getattr(owner, name) for name in names.split()}


def bandit() -> dict[str, object]:
    rules = definitions("bandit", "epsilon_greedy", "ucb")
    return {"EPSILON": default(rules["epsilon_greedy"], "epsilon"), "C": default(rules["ucb"], "c")}


def grid() -> dict[str, object]:
    gamma = definitions("q-learning", "gamma")["gamma"]
    return constants(gridworld, "SIZE MOVES GOAL WIN FALL STEP MAX_STEPS") | {"GAMMA": gamma}


def lander() -> dict[str, object]:
    record = lib.load_record("lander_stages")
    world = np.divide([lunar_lander.VIEWPORT_W, lunar_lander.VIEWPORT_H], lunar_lander.SCALE)
    return {"WORLD": world, "SHAPES": record["shapes"], "STAGES": record["stages"]}


def start(seed: int) -> dict[str, object]:
    env = sound_turn.SoundTurn()
    env.reset(seed=seed)
    return constants(env.flight, "state gust target")


def flight() -> dict[str, object]:
    actor = lib.load_policy("sound_turn_sac").network
    layers = [
        {"kind": type(layer).__name__, "eps": getattr(layer, "eps", 0)}
        | {name: weights.double().round(decimals=7) for name, weights in layer.state_dict().items()}
        for layer in actor.layers
    ]
    return {
        **constants(aircraft, "U0 DT"),
        **constants(sound_physics, "G TRAVEL SLEW"),
        **constants(sound_rules, "ENVELOPE ON_TARGET HOLD_STEPS MAX_STEPS"),
        **constants(sound_flight, "GUST_MEMORY"),
        "P2V7": asdict(aircraft.P2V7),
        "SCALE": sound_rules.SCALE._asdict(),
        "GUST": default(sound_turn.SoundTurn, "gust"),
        "STARTS": [start(lib.TEST_SEED + k) for k in range(1, 21)],
        "K": vars(K),
        "MAX_BANK": np.radians(default(autopilot, "max_bank")),
        "ACTOR": {"sizes": actor.scale.sizes, "layers": layers, **constants(actor, "centre reach")},
    }


def export() -> None:
    FOLDER.mkdir(exist_ok=True)
    for values in (bandit, grid, lander, flight):
        lines = [
            f"export const {name} = {json.dumps(plain(value), separators=(',', ':'))};\n"
            for name, value in values().items()
        ]
        (FOLDER / f"{values.__name__}.js").write_text("".join(lines), encoding="utf-8")
