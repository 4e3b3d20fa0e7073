"""The insides of `check`. A student need not read them.

checker tries an answer, through attempt, within timing's limit. borrowing notices an answer that
calls ours. diagnosis names what is wrong: one of the known mistakes, a distortion of the results,
a misreading of the inputs, or one of the small changes that edits tries on the student's code.
"""
