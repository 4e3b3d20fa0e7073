"""The insides of `check`. A student need not read them.

checker tries an answer, through attempt, within timing's limit. borrowing notices an answer that
calls ours. diagnosis names a mistake, with the help of distortions, misreadings, edits and changes.
"""
