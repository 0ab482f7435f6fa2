"""Proximal Policy Optimisation (Schulman et al., 2017), for discrete and continuous actions."""

from dataclasses import dataclass

import torch
from gymnasium import spaces
from torch import Tensor, nn
from torch.distributions import Categorical, Distribution, Independent, Normal
from torch.nn.functional import mse_loss

from lib.agents.networks import mlp
from lib.agents.ranges import Count, NonNegative, Positive, Share, Width, check_ranges
from lib.memory import Rollout


@dataclass(frozen=True)
class PPOSettings:
    hidden: tuple[Width, ...] = (64, 64)  # the width of each hidden layer, in both networks
    layer_norm: bool = True  # normalise each hidden layer before its ReLU
    actor_rate: Positive = 1e-3  # the actor's learning rate
    critic_rate: Positive = 2e-3  # the critic's learning rate
    epochs: Count = 8  # passes over each rollout
    minibatches: Count = 4  # gradient steps in each pass
    clip: Positive = 0.2  # how far from 1 the ratio of new to old probability is rewarded
    lam: Share = 0.95  # the lambda of generalised advantage estimation
    entropy_weight: NonNegative = 0.01  # the bonus for a policy that stays random

    def __post_init__(self) -> None:
        check_ranges(self)


class CategoricalActor(nn.Module):
    """For discrete actions: the network gives a logit for each."""

    def __init__(self, states: spaces.Box, actions: spaces.Discrete, settings: PPOSettings) -> None:
        super().__init__()
        sizes = [states.shape[0], *settings.hidden, int(actions.n)]
        self.layers = start_near_zero(mlp(sizes, settings.layer_norm))

    def forward(self, state: Tensor) -> Distribution:
        return Categorical(logits=self.layers(state), validate_args=False)

    def greedy(self, state: Tensor) -> Tensor:
        return self.layers(state).argmax(dim=1)


class GaussianActor(nn.Module):
    """For continuous actions: the network gives the mean, and the spread is learned beside it."""

    def __init__(self, states: spaces.Box, actions: spaces.Box, settings: PPOSettings) -> None:
        super().__init__()
        sizes = [states.shape[0], *settings.hidden, actions.shape[0]]
        self.layers = start_near_zero(mlp(sizes, settings.layer_norm))
        self.log_std = nn.Parameter(torch.full(actions.shape, -0.5))

    def forward(self, state: Tensor) -> Distribution:
        each = Normal(self.layers(state), self.log_std.exp(), validate_args=False)
        return Independent(each, 1, validate_args=False)  # sums the log-probabilities of a row

    def greedy(self, state: Tensor) -> Tensor:
        return self.layers(state)


@torch.no_grad()
def start_near_zero(layers: nn.Sequential) -> nn.Sequential:
    """Shrink the last layer, so that the first policy favours no action."""
    for weight in layers[-1].parameters():
        weight.mul_(0.01)
    return layers


def generalised_advantages(rollout: Rollout, value: Tensor, after: Tensor, lam: float) -> Tensor:
    """A_t = delta_t + gamma lambda A_t+1, within an episode. `after` is the next state's value."""
    advantage = rollout.reward + rollout.discount * after - value  # the TD errors, delta
    carried = lam * rollout.discount * ~rollout.ended
    for t in reversed(range(len(advantage) - 1)):
        advantage[t] += carried[t] * advantage[t + 1]
    return advantage


def clipped_loss(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """Minus the mean of min(ratio A, clip(ratio) A)."""
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


class PPO(nn.Module):
    """An actor (`policy`) and a critic, which learn from each rollout and then discard it."""

    def __init__(
        self, states: spaces.Box, actions: spaces.Discrete | spaces.Box, settings: PPOSettings
    ) -> None:
        super().__init__()
        self.settings = settings
        self.policy: CategoricalActor | GaussianActor
        if isinstance(actions, spaces.Discrete):
            self.policy = CategoricalActor(states, actions, settings)
        else:
            self.policy = GaussianActor(states, actions, settings)
        self.critic = mlp([states.shape[0], *settings.hidden, 1], settings.layer_norm)
        groups = [
            {"params": self.policy.parameters(), "lr": settings.actor_rate},
            {"params": self.critic.parameters(), "lr": settings.critic_rate},
        ]
        self.optimiser = torch.optim.Adam(groups, fused=True)

    @torch.no_grad()
    def act(self, state: Tensor, episodes: int) -> Tensor:
        return self.policy(state).sample()

    def update(self, rollout: Rollout) -> dict[str, Tensor]:
        settings = self.settings
        state = rollout.state.flatten(0, 1)  # from here on, one row for each experience
        action = rollout.action.flatten(0, 1)
        with torch.no_grad():
            value = self.critic(rollout.state).squeeze(2)
            after = self.critic(rollout.next_state).squeeze(2)
            advantage = generalised_advantages(rollout, value, after, settings.lam).flatten()
            target = value.flatten() + advantage
            advantage = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
            old_log_prob = self.policy(state).log_prob(action)
        for _ in range(settings.epochs):
            for rows in torch.randperm(len(state)).chunk(settings.minibatches):
                pi = self.policy(state[rows])
                ratio = (pi.log_prob(action[rows]) - old_log_prob[rows]).exp()
                actor_loss = clipped_loss(ratio, advantage[rows], settings.clip)
                critic_loss = mse_loss(self.critic(state[rows]).squeeze(1), target[rows])
                bonus = settings.entropy_weight * pi.entropy().mean()
                self.optimiser.zero_grad()
                (actor_loss + critic_loss - bonus).backward()
                self.optimiser.step()
        with torch.no_grad():
            pi = self.policy(state)
            return {
                "critic_loss": critic_loss.detach(),
                "actor_loss": actor_loss.detach(),
                "entropy": pi.entropy().mean(),
                "kl": (old_log_prob - pi.log_prob(action)).mean(),
            }
