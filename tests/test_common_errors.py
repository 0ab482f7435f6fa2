"""Errors that learners meet. Each that the set-up page quotes is raised here, word for word."""

import subprocess
import sys
import warnings
from importlib.metadata import metadata

import gymnasium as gym
import numpy as np
import pytest
import torch
from packaging.specifiers import SpecifierSet
from torch import nn

import lib
from tools import ROOT, bootstrap
from tools.definitions import definitions

PAGE = (ROOT / "docs" / "setup.qmd").read_text("utf-8")
CAUSES = {
    "is deprecated. Please use": "gym.make('LunarLander-v2')",
    "Namespace Course not found": "fail('import gymnasium; gymnasium.make(\"Course/Bandit-v0\")')",
    "No module named 'gym'": "import gym",
    "too many values to unpack (expected 4": "s, r, done, info = env.step(0)",
    "Could not infer dtype of dict": "torch.tensor(env.reset())",
    "Cannot call env.step() before calling env.reset()": "gym.make('CartPole-v1').step(0)",
    "No episode is running": "grid = gym.make('Course/GridWorld-v0'); grid.reset(); grid.step(3); grid.step(0)",  # noqa: E501
    "mat1 and mat2 must have the same dtype": "net(torch.tensor(np.zeros((1, 8))))",
    "mat1 and mat2 shapes cannot be multiplied": "net(torch.zeros(1, 4))",
    "Index tensor must have the same number of dimensions": "q.gather(1, torch.tensor([0, 1]))",
    "Expected dtype int": "q.gather(1, torch.zeros(2, 1))",
    "that is different to the input size": "nn.functional.mse_loss(q[:, :1], q[:, 0])",
    "Subtraction, the `-` operator, with a bool tensor": "1 - torch.tensor([True])",
    "Can't call numpy() on Tensor that requires grad": "q.numpy()",
    "Trying to backward through the graph a second time": "q.sum().backward(); q.sum().backward()",
    "does not require grad and does not have a grad_fn": "q.detach().sum().backward()",
    "Missing key(s) in state_dict": "net.load_state_dict(torch.load(lib.DATA / 'q_net.pth'))",
    "Weights only load failed": "torch.save(net, 'whole.pth'); torch.load('whole.pth')",
    "Expected parameter logits": "torch.distributions.Categorical(logits=q * torch.nan)",
    "to satisfy the constraint Real()": "torch.distributions.Normal(q * torch.nan, 1)",
}


def fail(program):
    raise RuntimeError(subprocess.run([sys.executable, "-c", program], capture_output=True).stderr)


@pytest.mark.parametrize("message", CAUSES)
def test_the_page_quotes_the_real_message(message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env, net = gym.make("LunarLander-v3"), nn.Linear(8, 4)
    env.reset()
    names = {"gym": gym, "np": np, "torch": torch, "nn": nn, "lib": lib, "fail": fail}
    with warnings.catch_warnings(), pytest.raises(Exception) as error:
        warnings.filterwarnings("error", "Using a target size")
        exec(CAUSES[message], names | {"env": env, "net": net, "q": net(torch.zeros(2, 8))})
    assert message in str(error.value)
    assert message in PAGE


def test_python_3_14_is_refused_with_its_cause(monkeypatch):
    assert "3.14.0" not in SpecifierSet(metadata("bandits-to-flight")["Requires-Python"])
    monkeypatch.setattr(sys, "version_info", (3, 14, 0))
    with pytest.raises(SystemExit, match="Box2D has no newer wheels"):
        bootstrap.check()


def test_the_page_explains_the_dead_kernel():
    assert 'The kernel dies, or nothing appears, with `render_mode="human"`' in PAGE


def test_a_training_score_and_a_greedy_score_can_rank_two_methods_either_way():
    train = definitions("q-learning", "epsilon_greedy", "train")["train"]
    exploring, greedy = {}, {}
    for method in ("Q-learning", "SARSA"):
        q, scores = train(method, seed=0)
        exploring[method] = scores[-200:].mean()
        greedy[method] = lib.rollout(lambda s, q=q: q[s].argmax(), "CliffWalking-v1").score
    assert exploring["SARSA"] > exploring["Q-learning"]
    assert greedy["SARSA"] < greedy["Q-learning"] == -13


@pytest.mark.parametrize("wrap", [lambda network: network, lib.Batched], ids=["bare", "batched"])
@pytest.mark.parametrize("play", [lib.evaluate, lib.rollout])
def test_a_bare_network_is_told_how_to_become_a_policy(play, wrap):
    q_net = nn.Linear(4, 2)
    with pytest.raises(ValueError, match="bare network") as error:
        play(wrap(q_net), "CartPole-v1")
    policy = eval(str(error.value).split("like this: ")[1], {"q_net": q_net, "torch": torch})
    assert lib.rollout(policy, "CartPole-v1").score > 0


def test_a_network_that_is_a_policy_plays_and_a_functions_own_error_is_left_alone():
    class Agent(nn.Module):
        def forward(self, observation):
            return int(observation[2] > 0)

    assert lib.rollout(Agent(), "CartPole-v1").score > 20
    with pytest.raises(TypeError, match="has no len"):
        lib.rollout(lambda s: len(1), "CartPole-v1")
