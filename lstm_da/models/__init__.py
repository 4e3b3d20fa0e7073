"""The paper's models, as functions over arrays.

Read in this order: inputs, design, tagger, classifier, sharing, cascade, single_step, family.
The bundled model goes beyond the paper. It is in best/, with its repetition features in echoes.

Letters in shape comments: N words, S segments, H hidden size, A acts.
"""
