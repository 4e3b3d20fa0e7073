"""The paper's models, as functions over arrays.

Read in this order: inputs, tagger, classifier, sharing, cascade, single_step.
The bundled model goes beyond the paper: best, with spans, echoes and decoding.

Letters in shape comments: N words, S segments, H hidden size, A acts.
"""
