"""Playing a policy and scoring it.

A policy is any callable from one observation to one action. If it has a `reset` method, or is a
method of an object that has, that is called before each episode. An `env` is a registered name, a
class or function that makes an environment, or an instance. Episodes are told apart by their seeds,
in three ranges that never meet: decide with validation episodes, report test episodes.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import cast

import gymnasium as gym
import numpy as np

from lib.runs.formation import FEWEST, Result, fly_together, formation_for
from lib.runs.interface import Action, Observation, check_batch
from lib.runs.playing import Game, Policy, TakesBatches, endless, finish, memory_of, stack
from lib.runs.task import EnvLike, Task, as_task

VALIDATION_SEED = 1_000_000
TEST_SEED = 2_000_000
TRAINING_SEED = 3_000_000
SIDE_BY_SIDE = 250  # episodes at a time, for a policy that takes batches
FRAME_BYTES = 2e9  # the most that one episode's pictures may take


class Batched:
    """Makes a policy of a function from rows of observations to rows of actions."""

    def __init__(self, function: Callable[[np.ndarray], np.ndarray]) -> None:
        self.batch = function

    def __call__(self, observation: Observation) -> Action:
        actions = self.batch(stack([observation]))
        check_batch(actions, 1)
        return actions[0]


@dataclass
class Episode:
    """One whole episode, as `lib.rollout` returns it.

    For a `Dict` space, `observations` is an array of dicts.
    """

    observations: np.ndarray  # one more row than `actions`: it includes the last
    actions: np.ndarray  # a row for each step
    rewards: np.ndarray  # one for each step
    terminated: bool  # True if the task ended it, and False if it was cut off
    infos: list[dict] = field(repr=False)  # the `info` of each step
    frames: list[np.ndarray] = field(repr=False)  # its pictures, if `frame_every` was given
    overran: bool = field(default=False, repr=False)  # whether it was given up as never ending

    @property
    def score(self) -> float:
        """The sum of the rewards, not discounted."""
        if self.overran:
            raise endless(len(self.rewards))
        return float(self.rewards.sum())


@dataclass
class Scores:
    """What `lib.evaluate` returns. Each field has one entry per episode."""

    returns: np.ndarray  # its score: the sum of its rewards, not discounted
    lengths: np.ndarray  # its number of steps
    infos: list[dict] = field(repr=False)  # the `info` of its last step

    def __add__(self, more: "Scores") -> "Scores":
        """These episodes, and then those."""
        returns = np.append(self.returns, more.returns)
        return Scores(returns, np.append(self.lengths, more.lengths), self.infos + more.infos)

    @property
    def successes(self) -> np.ndarray:
        """Which episodes ended with `info["is_success"]`. An error if none reports it."""
        if not any("is_success" in info for info in self.infos):
            raise ValueError(
                'No episode ended with an info["is_success"], so there is nothing to count. Have '
                "`step` report it, True or False, or judge the episodes by their `returns`."
            )
        return self.info("is_success").astype(bool)

    def info(self, key: str) -> np.ndarray:
        """One entry of each episode's last `info`, or None where it has none."""
        return stack([info.get(key) for info in self.infos])

    @property
    def mean(self) -> float:
        """The mean score."""
        return float(self.returns.mean())

    @property
    def standard_error(self) -> float:
        """How far `mean` is likely to be from the mean of very many episodes. NaN for only one."""
        n = len(self.returns)
        return float(self.returns.std(ddof=1) / np.sqrt(n)) if n > 1 else np.nan


def rollout(
    policy: Policy | None,
    env: EnvLike,
    seed: int = TEST_SEED,
    *,
    frame_every: int = 0,
    max_steps: int | None = None,
) -> Episode:
    """Play one episode and keep all of it. A `policy` of None acts at random.

    With `frame_every=n`, every nth picture and the last are kept, for `viz.Video`. An episode runs
    to its own end, or to `max_steps`. Without that, one that passes 100,000 steps has no `score`.
    """
    check_arguments(policy, max_steps, seed=seed, frame_every=frame_every)
    with ExitStack() as opened:
        if not isinstance(env, gym.Env):
            env = opened.enter_context(as_task(env).open(pictures=frame_every > 0))
        if frame_every and env.render_mode != "rgb_array":
            raise ValueError(
                'To keep frames, make the environment with render_mode="rgb_array". A class or '
                "function that makes it must accept render_mode, and pass it on."
            )
        game = start(policy, env, seed, max_steps, record=True)
        frames = [np.array(env.render())] if frame_every else []
        while not game.over:
            game.step(game.choose(policy))
            if frame_every and (len(game.rewards) % frame_every == 0 or game.over):
                frames.append(np.array(env.render()))
                if len(frames) * frames[0].nbytes > FRAME_BYTES:
                    raise ValueError("The frames pass 2 GB: raise frame_every, or pass max_steps.")
    steps = stack(game.observations), stack(game.actions), np.array(game.rewards)
    return Episode(*steps, game.terminated, game.infos, frames, game.overran)


def evaluate(
    policy: Policy | None,
    env_id: EnvLike,
    episodes: int = 100,
    seed: int = TEST_SEED,
    *,
    max_steps: int | None = None,
    **options: object,
) -> Scores:
    """Score `policy` on the episodes with seeds `seed`, `seed` + 1, and so on.

    The default seeds are the test episodes; pass `seed=lib.VALIDATION_SEED` for any score that
    you will choose by. A `policy` of None acts at random. `options` go to whatever makes the
    environment. Each episode runs to its own end, or to `max_steps`; without that, one that passes
    100,000 steps is an error. So is an environment that a seed does not repeat.
    """
    check_arguments(policy, max_steps, episodes=episodes, seed=seed)
    task = as_task(env_id, **options)
    return score(policy, task, range(seed, seed + episodes), max_steps, replay=True)


def score(
    policy: Policy | None, task: Task, seeds: range, max_steps: int | None, replay: bool = False
) -> Scores:
    """Play an episode for each seed. With `replay`, check that the first can be repeated."""
    if not seeds:
        raise ValueError("There are no episodes to score: ask for at least one.")
    together = isinstance(policy, TakesBatches) and memory_of(policy) is None
    width = SIDE_BY_SIDE if together and task.instance is None else 1
    line_up = formation_for(task) if min(width, len(seeds)) >= FEWEST else None
    results = []
    for first in range(0, len(seeds), width):
        some = seeds[first : first + width]
        if line_up and len(some) >= FEWEST:
            results += fly_together(cast(TakesBatches, policy), line_up, some, max_steps)
        else:
            results += play_together(policy, task, some, max_steps, replay and first == 0)
    returns, lengths, infos = zip(*results, strict=True)
    return Scores(np.array(returns), np.array(lengths), list(infos))


def play_together(
    policy: Policy | None, task: Task, seeds: range, max_steps: int | None, replay: bool
) -> list[Result]:
    """Play an episode for each seed, side by side, each in an environment of its own."""
    with ExitStack() as opened:
        games = []
        for seed in seeds:
            env = opened.enter_context(task.open())
            games.append(start(policy, env, seed, max_steps, replay and seed == seeds[0]))
        finish(policy, games)
        if replay:
            games[0].repeat_in(opened.enter_context(task.open()))
    return [Result(sum(game.rewards), len(game.rewards), game.info) for game in games]


def start(
    policy: Policy | None, env: gym.Env, seed: int, max_steps: int | None, record: bool
) -> Game:
    """Begin an episode, for the environment and for the policy."""
    if (memory := memory_of(policy)) is not None:
        memory.reset()
    return Game(env, int(seed), max_steps, record)


def check_arguments(policy: object, max_steps: int | None, **counts: int) -> None:
    if policy is not None and not callable(policy):
        raise ValueError(
            f"The policy is a {type(policy).__name__}, but it must be a function from an "
            "observation to an action, such as run.policy or lib.load_policy(path)."
        )
    if isinstance(policy, type) and hasattr(policy, "reset"):
        raise ValueError(f"The policy is a class: make one first, as in {policy.__name__}().")
    for name, count in counts.items():
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"{name} is {count!r}: it must be a whole number, and not negative.")
    if max_steps is not None and (not isinstance(max_steps, int | np.integer) or max_steps < 1):
        raise ValueError(f"max_steps is {max_steps!r}: it must be a whole number, at least 1.")


def score_in_stages(
    play: Callable[[range], Scores], episodes: int, give_up: Callable[[Scores], bool]
) -> Scores:
    """`play` validation seeds, and ask `give_up` after a tenth and after two fifths of them."""
    scores = Scores(np.empty(0), np.empty(0, dtype=int), [])
    for total in sorted({max(1, episodes // 10), max(1, 2 * episodes // 5), episodes}):
        scores += play(range(VALIDATION_SEED + len(scores.returns), VALIDATION_SEED + total))
        if give_up(scores):
            break
    return scores


def validate(policy: Policy, env_id: EnvLike, episodes: int, bar: float = -np.inf) -> float:
    """The mean score on validation episodes.

    A poor policy is expensive to score, so this gives up, after a tenth and after two fifths of
    the episodes, if the mean so far is below `bar`. It then returns that mean.
    """
    play = partial(score, policy, as_task(env_id), max_steps=None)
    return score_in_stages(play, episodes, lambda so_far: so_far.mean < bar).mean


def verdict(claim: str, holds: object) -> None:
    """Print whether a claim about a live run holds.

    A failed experiment raises nothing. The course's tests compare this line with the stored one.
    """
    print(f"{'Yes' if holds else 'No'}: {claim}" + ("." if holds else " - not in this run."))
