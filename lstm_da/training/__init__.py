"""The trainer. It is handed a model, and works the same whichever it is.

Read in this order: recipes, batches, dataset, optimisers, loop, evaluation, checks.
"""

from lstm_da.training.batches import encode, make_batch, shuffled_turns
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import answers, evaluate, evaluate_baseline, mean_losses
from lstm_da.training.loop import train
from lstm_da.training.optimisers import Adam, Momentum
from lstm_da.training.recipes import PAPER, QUICK, Recipe
