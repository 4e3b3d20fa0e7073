"""Gradient descent with momentum, and Adam. Both change the weights in place.

A batch holds a few hundred of the 10,000 words. So the gradient of an embedding is given for the
batch's `rows` alone, and the other rows are not touched.
"""

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Weights
from lstm_da.models.sharing import is_embedding

Rows = ndarray | slice
ALL = slice(None)


def clip(gradient: ndarray, limit: float) -> ndarray:
    """Clip by value, as the paper does: each entry by itself."""
    return np.clip(gradient, -limit, limit)


class Momentum:
    """velocity = momentum * velocity + gradient, then weight -= rate * velocity."""

    def __init__(self, weights: Weights, rate: float, momentum: float = 0.9) -> None:
        self.weights, self.rate, self.momentum = weights, rate, momentum
        self.state = {name: np.zeros_like(array) for name, array in weights.items()}
        # For each embedding row, the steps that have gone by without it.
        self.missed = {name: np.zeros(len(weights[name])) for name in filter(is_embedding, weights)}

    def step(self, gradients: Weights, rows: Rows = ALL) -> None:
        for name, gradient in gradients.items():
            part = rows if is_embedding(name) else ALL
            velocity = self.momentum * self.state[name][part] + gradient
            self.state[name][part] = velocity
            self.weights[name][part] -= self.rate * velocity
        for missed in self.missed.values():
            missed += 1
            missed[rows] = 0

    def catch_up(self, rows: Rows = ALL) -> None:
        """Bring embedding rows up to date. Call it before they are read or the rate changes.

        A row with no gradient still coasts: in k steps it goes m + m² + ... + m^k velocities.
        """
        m = self.momentum
        for name, missed in self.missed.items():
            left = (m ** missed[rows, None]).astype(self.state[name].dtype)
            self.weights[name][rows] -= (
                self.rate * m * (1 - left) / (1 - m) * self.state[name][rows]
            )
            self.state[name][rows] *= left
            missed[rows] = 0


class Adam:
    """Adam (Kingma and Ba 2015): scale each entry's step by the usual size of its gradient."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.weights, self.rate = weights, rate
        self.state = {"steps": np.zeros((), int)} | {
            f"{moment}.{name}": np.zeros_like(array)
            for moment in ("mean", "square")
            for name, array in weights.items()
        }

    def step(self, gradients: Weights, rows: Rows = ALL) -> None:
        self.state["steps"] += 1
        t = int(self.state["steps"])
        rate = self.rate * (1 - 0.999**t) ** 0.5 / (1 - 0.9**t)  # both averages began at zero
        for name, gradient in gradients.items():
            part = rows if is_embedding(name) else ALL
            means, squares = self.state[f"mean.{name}"], self.state[f"square.{name}"]
            means[part] = mean = 0.9 * means[part] + 0.1 * gradient
            squares[part] = square = 0.999 * squares[part] + 0.001 * gradient * gradient
            self.weights[name][part] -= rate * mean / (np.sqrt(square) + 1e-8)

    def catch_up(self, rows: Rows = ALL) -> None:
        """Under this, the "lazy" Adam, a row rests until its word comes again."""


Optimiser = Momentum | Adam
OPTIMISERS: dict[str, type[Optimiser]] = {"momentum": Momentum, "adam": Adam}
