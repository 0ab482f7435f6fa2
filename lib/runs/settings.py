"""The settings of a training run, and the checks on them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, asdict, dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Annotated, cast

from lib.agents.learner import Learner
from lib.agents.ranges import Count, NonNegative, Positive, Range, Share, Whole, Width, check_ranges
from lib.runs.files import plain
from lib.runs.task import EnvLike, Task, as_task, label

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

BatchSize = Annotated[int, Range(1, 65_536, "at least 1 and at most 65,536")]
REPLAY_ONLY = ("updates", "batch_size", "memory", "n_step")
SWITCH = 'To use another learner, start from its recipe: "dqn", "sac" or "ppo".'
# One episode is enough only where all start alike. These are enough for any environment.
ENOUGH = {"validation_episodes": 20, "test_episodes": 100}


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run except its seed. Steps are summed over the environments.

    A decision is one choice of action, held for `repeat` steps.
    """

    env_id: EnvLike | None  # the environment, or None in a recipe for any environment
    learner: Callable[..., Learner]  # a class such as `DQN`, which does what `Learner` asks
    settings: "DataclassInstance"  # that learner's own, such as a `DQNSettings`
    steps: Count = 100_000  # the budget: training ends after this many steps, if not before
    n_envs: Width = 16  # copies of the environment that are stepped together
    random_steps: Whole = 1_000  # steps taken at random, before any learning
    repeat: Count = 1  # action repeat: the steps in one decision, in training only
    updates: Positive = 2  # updates per decision of all the environments; 0.5 is every other time
    batch_size: BatchSize = 256  # experiences drawn from the replay memory for each update
    memory: Count = 100_000  # experiences that the replay memory (or replay buffer) holds
    gamma: Share = 0.99  # the discount, per decision
    n_step: Count = 3  # decisions whose rewards a target sums before it bootstraps
    reward_scale: Positive = 0.1  # multiplies rewards for learning only, after `learn_scales`
    final_rate: Share = 1.0  # learning rates fall in a line to this share of their start
    validate_every: Count = 5_000  # steps between validations of the greedy policy
    validation_episodes: Count = 10  # episodes in each validation
    stop_at: float | None = None  # the goal: stop as soon as the validation mean reaches this
    solved_at: float | None = None  # also wait until the last 100 training episodes average this
    keep_best: bool = False  # end with the best validated policy, not the last
    test_episodes: Count = 100  # episodes on which `Run.test` and studies score a policy
    max_steps: Count | None = None  # a time limit for each episode, in training and in tests
    learn_scales: bool = False  # measure the sizes of observations and returns, and rescale them
    rollout: Whole = 0  # decisions that PPO gathers for each update; 0 means a replay memory
    wander_steps: Whole = 0  # steps over which wandering (holding a random action) fades; 0 is none
    wander_min: Share = 0.0  # the share of the time still spent wandering after that
    margin: NonNegative = 0.0  # standard errors by which a validation must pass `stop_at`
    check_every: Count | None = None  # steps between extra looks for `stop_at`, besides validations

    def __post_init__(self) -> None:
        if not callable(self.learner):
            raise ValueError(f"learner is {self.learner!r}: it must be a class. {SWITCH}")
        if not is_dataclass(self.settings) or isinstance(self.settings, type):
            raise ValueError(f"settings is {self.settings!r}: it must be a dataclass instance.")
        check_ranges(self)
        check_ranges(self.settings)
        for name in ("random_steps", "wander_steps", "wander_min"):
            if self.rollout and getattr(self, name):
                raise ValueError(f"A rollout must come from the learner's policy: set {name}=0.")

    @property
    def task(self) -> Task:
        """The environment, as it is defined at this moment."""
        if self.env_id is None:
            raise ValueError(
                "This recipe is for any environment, so name one: env= in Python, or --env on the "
                "command line."
            )
        return as_task(self.env_id)

    @property
    def stride(self) -> int:
        """The steps that one decision in all the environments takes."""
        return self.n_envs * self.repeat

    @property
    def never_updates(self) -> bool:
        """Whether a run would end within its random steps, or before its first rollout is full."""
        decisions = math.ceil(self.steps / self.stride)
        return decisions * self.stride <= self.random_steps or decisions < self.rollout

    def but(self, **changes: object) -> "Recipe":
        """A copy with some settings changed, the learner's too: `but(n_step=1, double=False)`.

        A recipe that validates or tests on one episode relies on its environment's single start.
        Moved to another, it validates on 20 episodes and tests on 100, unless those are set too.
        """
        self.check_changes(changes)
        env = cast(EnvLike | None, changes.get("env_id", self.env_id))
        if self.env_id is not None and (env is None or label(env) != label(self.env_id)):
            changes = {name: n for name, n in ENOUGH.items() if getattr(self, name) == 1} | changes
        own = {f.name: changes.pop(f.name) for f in fields(self) if f.name in changes}
        recipe = replace(self, **own)  # type: ignore[arg-type]
        return replace(recipe, settings=replace(recipe.settings, **changes))

    def check_changes(self, changes: Mapping[str, object]) -> None:
        """Refuse a change that has no meaning, or that would have no effect."""
        names = list(self.describe())
        if is_dataclass(settings := changes.get("settings")):
            names += [field.name for field in fields(settings)]
        if unknown := changes.keys() - {*names, "settings"}:
            raise ValueError(f"No setting {min(unknown)!r}. There are: {', '.join(names)}.")
        rollout = changes.get("rollout", self.rollout)
        if bool(rollout) != bool(self.rollout) and "learner" not in changes:
            must_be = "above 0" if self.rollout else "0"
            raise ValueError(f"rollout is {rollout}: for this learner it must be {must_be}.")
        if rollout and (idle := changes.keys() & REPLAY_ONLY):
            raise ValueError(
                f"{min(idle)} is a setting of the replay memory, and a learner with a rollout has "
                f"none. Its own settings are rollout, {', '.join(asdict(self.settings))}."
            )

    def describe(self) -> dict[str, object]:
        """All the settings, flat."""
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "settings"}
        own["env_id"] = None if self.env_id is None else label(self.env_id)
        own["learner"] = getattr(self.learner, "__name__", type(self.learner).__name__)
        return own | asdict(self.settings)


def differences(stored: Mapping[str, object], recipe: Recipe) -> list[str]:
    """How a stored `describe()` differs from `recipe`. A setting that it lacks had its default."""
    every_field = (*fields(recipe), *fields(recipe.settings))
    defaults = {f.name: f.default for f in every_field if f.default is not MISSING}
    theirs = plain(defaults | dict(stored))
    ours = plain(recipe.describe())
    return [f"{name} was {theirs.get(name)!r}" for name in ours if ours[name] != theirs.get(name)]
