"""Gradient descent with momentum, and Adam. Both change the weights in place."""

import numpy as np

from lstm_da.models.inputs import Weights


class Momentum:
    """Step along a fading sum of the gradients so far."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights = weights
        self.rate = rate
        self.steps = 0
        self.state = {"velocity": zeros_like(weights)}

    def step(self, gradients: Weights) -> None:
        self.steps += 1
        for name, gradient in gradients.items():
            velocity = self.state["velocity"][name]
            velocity *= 0.9
            velocity += gradient
            self.weights[name] -= self.rate * velocity


class Adam:
    """Adam (Kingma and Ba 2015): scale each entry's step by the usual size of its gradient."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights = weights
        self.rate = rate
        self.steps = 0
        self.state = {"mean": zeros_like(weights), "square": zeros_like(weights)}

    def step(self, gradients: Weights) -> None:
        self.steps += 1
        # Both averages began at zero, so at first they are too small. This corrects the bias.
        rate = self.rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in gradients.items():
            mean = self.state["mean"][name]
            mean *= 0.9
            mean += 0.1 * gradient

            square = self.state["square"][name]
            square *= 0.999
            square += 0.001 * gradient * gradient

            self.weights[name] -= rate * mean / (np.sqrt(square) + 1e-8)


def zeros_like(weights: Weights) -> Weights:
    return {name: np.zeros_like(array) for name, array in weights.items()}


Optimiser = Momentum | Adam
OPTIMISERS: dict[str, type[Optimiser]] = {"momentum": Momentum, "adam": Adam}
