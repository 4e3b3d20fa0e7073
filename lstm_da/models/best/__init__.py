"""The bundled model: Model 3 with additions that the paper does not have.

Read in this order: network, spans, echoes, decoding, training. This file puts them together, as
a model like any other, with its recipe.
"""

from lstm_da.models.best.network import (
    act_logits,
    end_probabilities,
    losses,
    new_weights,
    predict,
    read_turns,
)
from lstm_da.models.best.training import decay, extend_batch
from lstm_da.models.design import Family
from lstm_da.models.sharing import SHARING
from lstm_da.training.recipes import Recipe

MODEL = Family(
    "best",
    new_weights,
    losses,
    predict,
    act_logits,
    SHARING["3"],
    per_act=(),  # `losses` has weighted the tasks already, so a recipe's balance is to do nothing
    extend_batch=extend_batch,
    after_step=decay,
    end_probabilities=end_probabilities,
)
RECIPE = Recipe(
    "best",
    conversations=None,
    epochs=10,
    embedding=80,
    hidden=128,
    layers=2,
    dropout=0.25,
    optimiser="adam",
    rate=0.0025,
    schedule="anneal",
    batch=64,
    run=16,
    history=5,
)


def training_text(text: str) -> str:
    """It trains with punctuation, often hidden, so that it serves plain text as well."""
    return "punctuated" if text == "plain" else text
