"""What `lib.Run` asks of a learner. `DQN`, `SAC` and `PPO` each supply this and no more.

A learner is an `nn.Module`, so that its `state_dict` holds its networks, and is made by
`learner(states, actions, settings)`:

| argument | what it is |
|---|---|
| `states` | a flat `Box`, whatever the environment observes |
| `actions` | a `Discrete` that starts at 0, or a flat `Box` |
| `settings` | the learner's own dataclass |

It raises `ValueError` there for spaces or settings that it cannot work with.
"""

from collections.abc import Mapping
from typing import Protocol, Self, TypeVar

import torch
from torch import Tensor

Experience = TypeVar("Experience", contravariant=True)


class Module(Protocol):
    """The part of `nn.Module` that a run uses."""

    def to(self, device: str, /) -> Self: ...

    def state_dict(self) -> dict[str, Tensor]: ...

    def load_state_dict(self, state_dict: Mapping[str, Tensor], /) -> object: ...


class PolicyNetwork(Module, Protocol):
    """The network that is validated, tested and saved."""

    def greedy(self, state: Tensor) -> Tensor:
        """Its best action for each row of `state`."""


class Learner(Module, Protocol[Experience]):
    """All that a run asks of a learner.

    `Experience` is a `Batch` from the replay memory, or a `Rollout` if the recipe has one.
    """

    @property
    def policy(self) -> PolicyNetwork: ...

    def act(self, state: Tensor, episodes: int) -> Tensor:
        """An exploring action for each row of `state`. `episodes` counts up as training goes on."""

    def update(self, experience: Experience, /) -> dict[str, Tensor]:
        """Learn, and return the numbers to log, such as the loss."""


def optimisers_of(learner: object) -> list[torch.optim.Optimizer]:
    """Each optimiser is an attribute of its learner, as each network is of an `nn.Module`."""
    return [part for part in vars(learner).values() if isinstance(part, torch.optim.Optimizer)]
