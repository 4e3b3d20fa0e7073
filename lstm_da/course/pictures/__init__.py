"""The diagrams that the lessons show."""

from lstm_da.course.pictures.cell import draw_cell, draw_cell_backward, draw_rnn
from lstm_da.course.pictures.graphs import (
    draw_attention,
    draw_chain,
    draw_graph,
    draw_transformer_block,
)
from lstm_da.course.pictures.models import draw_classifier, draw_segments, draw_sharing
from lstm_da.course.pictures.sequences import (
    draw_bilstm,
    draw_packed_backward,
    draw_packing,
    draw_scan,
    draw_truncation,
    draw_unrolled,
)
