"""The paper's models, as functions over arrays.

Read in this order: inputs, design, tagger, classifier, sharing, cascade, single_step, choosing.
The bundled model goes beyond the paper. It is in best/, and nothing here needs it.

Letters in shape comments: N words, S segments, H hidden size, A acts.
"""

from lstm_da.models import cascade, single_step
from lstm_da.models.choosing import paper_model
from lstm_da.models.classifier import classify, encode_sentences, history_windows
from lstm_da.models.design import Family
from lstm_da.models.inputs import Sequences
from lstm_da.models.sharing import (
    SHARING,
    classifier_of,
    end_probabilities,
    named,
    new_readers,
    tagger_of,
)
from lstm_da.models.tagger import END, cut_turns, end_labels, likeliest_cuts, tag_words
