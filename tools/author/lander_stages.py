"""Train a lander, and record one episode at three stages in data/lander_stages.json.

The lander's playground shows these. Each is the first test episode, whatever came of it.
"""

import json
from typing import cast

import gymnasium as gym
import numpy as np
import torch
from Box2D import b2Body
from gymnasium.envs.box2d import LunarLander

import lib
from lib.recipes import FULL, LANDER
from lib.runs.files import atomic, plain, versions
from lib.runs.study import returns_from
from lib.runs.training import Run

STAGES = {6_400: "Early", 19_200: "Middle", 96_000: "Final"}
RECIPE = FULL.but(steps=max(STAGES), validate_every=min(STAGES))


def bodies(env: gym.Env) -> list[b2Body]:
    """The hull and the two legs, as Box2D holds them."""
    lander = cast(LunarLander, env.unwrapped)
    return [lander.lander, *lander.legs]


def record(run: Run, env: gym.Env) -> dict[str, object]:
    poses = []

    def policy(observation: np.ndarray) -> int:
        poses.append([[*body.position, body.angle] for body in bodies(env)])
        return run.policy(observation)

    episode = lib.rollout(policy, env)
    moon = vars(env.unwrapped)
    q_net = cast(torch.nn.Module, run.policy.network)
    q = q_net(run.policy.inputs(episode.observations[:-1])).tolist()
    return {
        "name": STAGES[run.step],
        "step": run.step,
        "score": round(episode.score, 1),
        "test_mean": round(lib.evaluate(run.policy, LANDER).mean, 1),
        "ground": np.round([corner for sky in moon["sky_polys"] for corner in sky[:2]], 2),
        "pad": np.round([[moon[x], moon["helipad_y"]] for x in ("helipad_x1", "helipad_x2")], 2),
        "poses": np.round(poses, 2),
        "actions": episode.actions,
        "q": np.round(np.divide(q, RECIPE.reward_scale), 2),
        "returns": returns_from(episode.rewards, RECIPE).round(1),
    }


def store_stages(command: str) -> None:
    env = gym.make(LANDER)
    stages: list[dict[str, object]] = []
    Run(RECIPE, seed=0).train(
        watch=lambda run: stages.append(record(run, env)) if run.step in STAGES else None
    )
    contents = {
        "command": command,
        "settings": RECIPE.describe(),
        "seed": 0,
        "versions": versions(),
        "shapes": [np.round(body.fixtures[0].shape.vertices, 3) for body in bodies(env)],
        "stages": stages,
    }
    with atomic(lib.DATA / "lander_stages.json") as file:
        file.write(json.dumps(plain(contents), separators=(",", ":")).encode("utf-8") + b"\n")
