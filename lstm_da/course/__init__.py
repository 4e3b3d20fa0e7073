"""What the lessons in tutorials/ import: the checks, the hints, and a student's earlier answers."""

from threadpoolctl import threadpool_limits

from lstm_da.course.checking.checker import check, mine_or_ours
from lstm_da.course.extra import add_exercises
from lstm_da.course.hints import hint
from lstm_da.course.progress import progress
from lstm_da.course.questions import guess
from lstm_da.course.yours import your_lstm, yours
from lstm_da.nn.gradcheck import check_gradients

# The lessons have training loops of their own. On a busy machine, a second thread for matrix
# products makes them several times slower.
threadpool_limits(1, user_api="blas")
