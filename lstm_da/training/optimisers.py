"""Gradient descent with momentum, and Adam. Both change the weights in place."""

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Weights

MOMENTUM = 0.9


def clip(gradient: ndarray, limit: float) -> ndarray:
    """Clip by value, as the paper does: each entry by itself."""
    return np.clip(gradient, -limit, limit)


class Momentum:
    """Step along a fading sum of the gradients so far."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights, self.rate, self.steps = weights, rate, 0
        self.state = {"velocity": zeros_like(weights)}

    def step(self, gradients: Weights) -> None:
        self.steps += 1
        velocity = self.state["velocity"]
        for name, gradient in gradients.items():
            velocity[name] = MOMENTUM * velocity[name] + gradient
            self.weights[name] -= self.rate * velocity[name]


class Adam:
    """Adam (Kingma and Ba 2015): scale each entry's step by the usual size of its gradient."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights, self.rate, self.steps = weights, rate, 0
        self.state = {"mean": zeros_like(weights), "square": zeros_like(weights)}

    def step(self, gradients: Weights) -> None:
        self.steps += 1
        mean, square = self.state["mean"], self.state["square"]
        # Both averages began at zero, so at first they are too small. This corrects the bias.
        rate = self.rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in gradients.items():
            mean[name] = 0.9 * mean[name] + 0.1 * gradient
            square[name] = 0.999 * square[name] + 0.001 * gradient * gradient
            self.weights[name] -= rate * mean[name] / (np.sqrt(square[name]) + 1e-8)


def zeros_like(weights: Weights) -> Weights:
    return {name: np.zeros_like(array) for name, array in weights.items()}


Optimiser = Momentum | Adam
OPTIMISERS: dict[str, type[Optimiser]] = {"momentum": Momentum, "adam": Adam}
