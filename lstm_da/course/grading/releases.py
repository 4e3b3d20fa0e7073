"""Mark a class on the exercises that its notebooks had, if they are from an earlier release."""

import sys
from collections import Counter
from collections.abc import Sequence

from lstm_da.course.grading.reading import Reading
from lstm_da.course.grading.scheme import Scheme
from lstm_da.course.grading.worked import CURRENT, added_since
from lstm_da.errors import UserError


def fit_to_release(scheme: Scheme, readings: Sequence[Reading], release: str | None) -> Scheme:
    """One scheme for all: that of `release`, or else of most students. The others get a note."""
    # A student who upgraded during the term has had today's exercises.
    had = ({CURRENT} & reading.releases or reading.releases for reading in readings)
    votes = Counter(version for versions in had for version in versions)
    release = release or max([CURRENT, *sorted(votes)], key=lambda version: votes[version])
    fitted = scheme.without(added_since(release))
    if not fitted.most:
        raise UserError(f"release {release} has nothing that is to be marked; see --release")
    if left_out := len(scheme.points) - len(fitted.points):
        print(
            f"Marking as for release {release}, which lacks {left_out} of these exercises. "
            f"To count them too, give --release {CURRENT}.",
            file=sys.stderr,
        )
    for reading in readings:
        for version in sorted(reading.releases):
            if lacked := len(added_since(version).intersection(fitted.points)):
                note = f"used release {version}, which lacks {lacked} of the marked exercises"
                reading.notes.append(f"{note}; see --release")
            elif scheme.without(added_since(version)).points.keys() != fitted.points.keys():
                reading.notes.append("used a later release, whose new exercises are not marked")
    return fitted
