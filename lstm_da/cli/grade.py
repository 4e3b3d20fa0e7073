"""`lstm-da grade`"""

import sys
from argparse import Namespace

from lstm_da.corpus.spreadsheet import write_table
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.marks import common_mistakes, mark_class, marks_table
from lstm_da.files import replacing, require_writable
from lstm_da.views.table import markdown


def run(arguments: Namespace) -> None:
    if arguments.out:
        require_writable(arguments.out)
    marks = mark_class(arguments.folder)
    if arguments.out:
        # The byte-order mark makes Excel read accented names rightly.
        with (
            replacing(arguments.out) as path,
            path.open("w", encoding="utf-8-sig", newline="") as f,
        ):
            write_table(f, marks_table(marks))
    else:
        write_table(sys.stdout, marks_table(marks))

    summary = sys.stdout if arguments.out else sys.stderr
    print(f"Students marked: {len(marks)}", file=summary)
    for student in marks:
        for note in student.notes:
            print(f"{student.student!r}: {note}", file=summary)
    if mistakes := common_mistakes(marks):
        rows = [[str(n), str(EXERCISES[name].lesson), name, what] for (name, what), n in mistakes]
        table = markdown([["students", "lesson", "exercise", "mistake"], *rows])
        print(f"\nThe most common mistakes:\n\n{table}", file=summary)
