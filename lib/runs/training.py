"""The one training loop that the neural learners share: act, step, remember, learn, validate."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from copy import deepcopy
from typing import cast

import numpy as np
import torch
from gymnasium.vector import VectorEnv
from tqdm import tqdm

from lib.agents.learner import optimisers_of
from lib.evaluation import TEST_SEED, TRAINING_SEED, Scores, score
from lib.memory import RolloutMemory
from lib.recipes import get_recipe
from lib.runs import schedule
from lib.runs.machine import check_device, own_generators, release_free_memory, small_network_mode
from lib.runs.parts import make_learner, make_memory
from lib.runs.playing import PATIENCE, time_limit
from lib.runs.policy import GreedyPolicy
from lib.runs.second_core import SecondCore, core_to_spare, self_contained
from lib.runs.settings import Recipe
from lib.runs.survey import check_task, survey
from lib.runs.task import EnvLike
from lib.runs.units import Diverged, InUnits, Units
from lib.runs.validation import Validator, assured
from lib.runs.wandering import Wanderer
from lib.stepping import make_envs

Losses = list[dict[str, float]]  # one entry for each step that had updates

LIKELY_CAUSES = (
    "Likely causes: a learning rate that is too high; huge rewards or observations (scale them to "
    "about 1); NaN from the environment; a log, square root or division of zero in the loss."
)


class Run:
    """One recipe trained from one seed: `run = Run("fast_lander", seed=0)`, then `run.train()`.

    After an interrupt, `run.policy` is usable and `run.train()` carries on.

    | attribute | holds |
    |---|---|
    | `agent` | the learner |
    | `policy` | its greedy policy; with `keep_best`, the best validated one once training ends |
    | `best`, `best_score` | the best policy that played all the validation episodes, and its mean |
    | `episodes` | (step, score) of each training episode, exploration included |
    | `log` | a dict per validation: step, seconds, validation, its episodes, and mean losses |
    | `step`, `seconds` | how far the run has come, validation time included |
    """

    def __init__(
        self, recipe: Recipe | str, seed: int = 0, device: str = "cpu", env: EnvLike | None = None
    ) -> None:
        started = time.perf_counter()
        recipe = get_recipe(recipe) if isinstance(recipe, str) else recipe
        if env is not None:
            recipe = recipe.but(env_id=env)
        self.recipe = recipe
        if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
            raise ValueError(f"The seed is {seed!r}: it must be from 0 to 2**32 - 1.")
        check_device(device)
        self.seed = int(seed)
        self.device = device
        self.step = 0
        given = recipe.task
        self.task = given.detached()
        with closing(self.task.make()) as env:
            spaces = env.observation_space, env.action_space
            self.time_limit = time_limit(env)
        seeded = torch.Generator().manual_seed(self.seed).get_state()
        try:
            self.units = Units(*spaces, recipe.learn_scales)
            with own_generators(seeded, device, self.seed):
                self.agent = make_learner(recipe, self.units).to(device)
                self.rng = torch.get_rng_state()
        except ValueError as error:
            about = f"{self.task.name} observes {spaces[0]} and acts in {spaces[1]}."
            raise ValueError(f"{error}\n{about}") from error
        self.optimisers = optimisers_of(self.agent)
        self.rates = [[group["lr"] for group in each.param_groups] for each in self.optimisers]
        self.memory = make_memory(recipe, self.units)
        length = check_task(self.task, given, self.episode_seed(), recipe.max_steps)
        self.may_fork = device == "cpu" and self_contained(self.task)
        self.validator = Validator(self.task, length, self.may_fork)
        if recipe.learn_scales:
            episodes = survey(self.task, self.episode_seed(), recipe.max_steps)
            self.units.measure(episodes, recipe.gamma ** (1 / recipe.repeat))
        self.live = GreedyPolicy(self.agent.policy, self.task.name, self.units, recipe.settings)
        self.best = deepcopy(self.live)
        self.best_score = -math.inf
        self.assured = -math.inf  # the highest that a validation mean has been, less the margin
        self.episodes: list[tuple[int, float]] = []
        self.log: list[dict[str, float]] = []
        self.seconds = time.perf_counter() - started

    def episode_seed(self) -> int:
        """Where the seeds of the next training episodes start."""
        return TRAINING_SEED + int(np.random.default_rng([self.seed, self.step]).integers(2**31))

    @property
    def policy(self) -> GreedyPolicy:
        """The greedy policy: the best one if the run has ended with `keep_best`, or the latest."""
        chosen = self.recipe.keep_best and self.finished and self.validated
        return self.best if chosen and self.best_score > -math.inf else self.live

    @property
    def validated(self) -> bool:
        """Whether the latest policy has been validated."""
        return bool(self.log) and self.log[-1]["step"] == self.step

    @property
    def stopped(self) -> bool:
        """Whether a validation has reached the recipe's `stop_at`."""
        return self.recipe.stop_at is not None and self.assured >= self.recipe.stop_at

    @property
    def solved(self) -> bool:
        """Whether the run has met its goals, `stop_at` and `solved_at`. False if it has neither."""
        recipe = self.recipe
        if recipe.solved_at is None:
            return self.stopped
        scores = [score for _, score in self.episodes[-100:]]
        # Episodes not yet played count as 0, as in the lecture, unless that would flatter the run.
        enough = recipe.solved_at > 0 or len(scores) == 100
        passed = enough and sum(scores) / 100 > recipe.solved_at
        return passed and (self.stopped or recipe.stop_at is None)

    @property
    def finished(self) -> bool:
        """Whether the run has used its steps, or has stopped at its goal."""
        return self.step >= self.recipe.steps or (self.stopped and self.solved)

    def column(self, name: str) -> np.ndarray:
        """One column of `log`, with NaN where a row has no such entry."""
        return np.array([row.get(name, np.nan) for row in self.log])

    def test(self, policy: GreedyPolicy | None = None) -> Scores:
        """The scores of `policy`, or else of the run's own, on the test episodes."""
        seeds = range(TEST_SEED, TEST_SEED + self.recipe.test_episodes)
        with small_network_mode():
            return score(policy or self.policy, self.task, seeds, self.recipe.max_steps)

    @torch.no_grad()
    def values(self, observations: np.ndarray) -> np.ndarray:
        """The returns that a DQN predicts from these observations, in the environment's units."""
        q_net = cast(torch.nn.Module, self.policy.network)
        q = q_net(self.policy.inputs(observations))
        size = np.nan_to_num(self.units.return_size, posinf=0)
        return q.amax(dim=1).cpu().numpy() * size / self.recipe.reward_scale

    def train(self, progress: bool = True, watch: Callable[["Run"], object] | None = None) -> None:
        """Train to the end of the recipe.

        `watch(run)` is called after each validation, and pauses the run by returning True.
        """
        recipe = self.recipe
        seed = self.episode_seed()
        envs = make_envs(self.task, recipe.n_envs, recipe.repeat, recipe.max_steps)
        bar = tqdm(
            total=recipe.steps,
            initial=self.step,
            unit="step",
            disable=not progress,
            mininterval=0.5,
        )
        with bar, closing(envs), small_network_mode(), own_generators(self.rng, self.device, seed):
            started = time.perf_counter() - self.seconds
            try:
                with closing(self.stretches(InUnits(envs, self.units), seed, bar)) as stretches:
                    for losses in stretches:
                        self.review(losses, started)
                        latest = self.log[-1]["validation"]
                        bar.set_postfix(validation=f"{latest:.4g}", refresh=False)
                        if watch and watch(self):
                            break
                        torch.set_rng_state(self.rng)  # whatever `watch` drew or seeded
            except Diverged as error:
                message = f"Training stopped at step {self.step}: {error}. {LIKELY_CAUSES}"
                raise Diverged(message) from None
            if self.finished:
                bar.total = bar.n  # a run that meets its goal early is whole, and not cut short

    def stretches(self, envs: InUnits, seed: int, bar: tqdm) -> Generator[Losses, None, None]:
        """The loop. Whenever a validation is due, it yields the losses since the one before."""
        recipe = self.recipe
        if self.finished and not self.validated:  # the last validation was interrupted
            yield []
        stride = recipe.stride
        state, _ = envs.reset(seed=seed)
        envs.action_space.seed(seed)
        wanderer = Wanderer(envs.action_space, recipe.n_envs, seed)
        self.memory.window.clear()  # episodes cut short by an interrupt are not continued
        scores = np.zeros(recipe.n_envs)
        began = np.full(recipe.n_envs, self.step)
        losses: Losses = []
        # A learner with a replay memory learns while the environments step. One with a rollout must
        # wait for its last step, and a stride of a few steps is not worth a message.
        fork = self.may_fork and core_to_spare() and not recipe.rollout and stride >= 8
        with closing(SecondCore(envs.take_step, fork)) as stepper:
            while not self.finished:
                stepper.ask(state, wanderer.take_over(self.choose(envs, state)))
                meanwhile = not recipe.rollout and len(self.memory) > 0
                if meanwhile:
                    losses += self.learn(self.step + stride)
                step, state, self.units.scales = stepper.answer()
                if recipe.wander_steps or recipe.wander_min:
                    wanderer.plan(schedule.wander_share(recipe, self.step))
                reward = step.reward / self.units.return_size * recipe.reward_scale
                # An n-step return stops before a wandering action, which is not the policy's.
                cut = step.truncated | wanderer.taken
                self.memory.add(step._replace(reward=reward, truncated=cut))
                self.step += stride
                scores += step.reward
                for i in np.flatnonzero(step.terminated | step.truncated):
                    self.episodes.append((self.step, float(scores[i])))
                    self.validator.lengths.append(int(self.step - began[i]) // recipe.n_envs)
                    scores[i] = 0
                    began[i] = self.step
                if not meanwhile:
                    losses += self.learn(self.step)
                bar.update(min(stride, recipe.steps - bar.n))
                if self.validation_due or schedule.check_due(recipe, self.step):
                    yield losses
                    losses = []

    @property
    def validation_due(self) -> bool:
        return schedule.validation_due(self.recipe, self.step) or self.finished

    def choose(self, envs: VectorEnv, state: np.ndarray) -> np.ndarray:
        """The exploring actions for this step."""
        if self.step < self.recipe.random_steps:
            return envs.action_space.sample()
        # Very long episodes must not hold exploration up.
        episodes = max(len(self.episodes), self.step // PATIENCE)
        tensor = torch.as_tensor(state, dtype=torch.float32, device=self.device)
        return self.agent.act(tensor, episodes).cpu().numpy()

    def learn(self, step: int) -> Losses:
        """Make the updates that are due at `step`, and list the losses of the last, if any."""
        recipe = self.recipe
        updates = schedule.updates_due(recipe, step, len(self.memory))
        if not updates:
            return []
        if recipe.final_rate < 1:
            share = schedule.rate_share(recipe, step)
            for optimiser, rates in zip(self.optimisers, self.rates, strict=True):
                for group, rate in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * share
        for _ in range(updates):
            if isinstance(self.memory, RolloutMemory):
                losses = self.agent.update(self.memory.take(self.device))
            else:
                losses = self.agent.update(self.memory.sample(recipe.batch_size, self.device))
        if not isinstance(losses, dict):
            raise ValueError('The learner\'s update() must return a dict, such as {"loss": loss}.')
        values = {name: torch.as_tensor(loss).item() for name, loss in losses.items()}
        if not all(map(math.isfinite, values.values())):
            raise Diverged(f"the losses were {values}")
        return [values]

    def review(self, losses: Losses, started: float) -> None:
        """Validate the latest policy, keep it if it is the best so far, and log a row."""
        recipe = self.recipe
        if any(weight.isnan().any() for weight in self.live.network.state_dict().values()):
            raise Diverged("the policy's weights are not numbers")
        to_beat = self.best_score if self.validation_due else math.inf
        scores = self.validator.play(self.live, recipe, to_beat)
        # A validation that was given up decides nothing.
        if len(scores.returns) == recipe.validation_episodes and not self.validator.stuck(scores):
            at_least = assured(scores, recipe)
            at_goal = recipe.stop_at is not None and at_least >= recipe.stop_at
            if scores.mean > self.best_score or (at_goal and not self.stopped):
                self.best = deepcopy(self.live)
                self.best_score = scores.mean
            self.assured = max(self.assured, at_least)
        release_free_memory()
        self.seconds = time.perf_counter() - started
        self.rng = torch.get_rng_state()
        row = {
            "step": self.step,
            "seconds": self.seconds,
            "validation": scores.mean,
            "validation_episodes": len(scores.returns),
        }
        for name in losses[0] if losses else ():
            row[name] = float(np.mean([each[name] for each in losses if name in each]))
        self.log.append(row)
