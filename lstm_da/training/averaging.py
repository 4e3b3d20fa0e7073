"""Average the weights over an epoch, for the recipe `best`.

Each step jitters the weights about a good place, and their mean lies nearer to it than any one.
"""

from lstm_da.models.inputs import Weights

EVERY = 10  # steps; neighbouring steps differ too little to be worth adding


class Average:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.steps = weights, 0
        self.mean = {name: array.copy() for name, array in weights.items()}

    def after_step(self) -> None:
        self.steps += 1
        if self.steps % EVERY == 0 or self.steps < EVERY:
            samples = max(1, self.steps // EVERY)
            for name, mean in self.mean.items():
                mean += (self.weights[name] - mean) / samples
