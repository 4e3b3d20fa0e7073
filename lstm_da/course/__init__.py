"""What the lessons in tutorials/ import: the exercise checker and the gradient checker."""

from threadpoolctl import threadpool_limits

from lstm_da.course.checker import check, mine_or_ours
from lstm_da.course.extra import add_exercises
from lstm_da.course.hints import hint
from lstm_da.course.progress import progress
from lstm_da.course.questions import guess
from lstm_da.nn.gradcheck import check_gradients

__all__ = ["add_exercises", "check", "check_gradients", "guess", "hint", "mine_or_ours", "progress"]

# The lessons have training loops of their own. On a busy machine, a second thread for matrix
# products makes them several times slower.
threadpool_limits(1, user_api="blas")
