"""`lstm-da score`"""

import json
from argparse import ArgumentParser, Namespace
from itertools import zip_longest
from pathlib import Path

from lstm_da.cli import analysis
from lstm_da.corpus.dialog import Conversation, count_acts
from lstm_da.corpus.labelled import line_of_word, read_labelled
from lstm_da.errors import UserError, note
from lstm_da.experiments.analysis import Outcome, outcomes
from lstm_da.scoring import Span, count_errors, never_split, scores
from lstm_da.views.table import markdown, strict_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", type=Path)
    parser.add_argument("prediction", type=Path)
    analysis.add_arguments(parser)


def run(arguments: Namespace) -> None:
    analysis.require_outputs(arguments)
    references = read_labelled(arguments.reference)
    predictions = _matched(references, read_labelled(arguments.prediction), arguments.prediction)

    acts = count_acts(references)
    if unknown := sorted(count_acts(predictions).keys() - acts):
        note(f"Predicted acts that the reference never uses: {', '.join(unknown)}")

    counts = []
    found: list[Outcome] = []
    for reference, prediction in zip(references, predictions, strict=True):
        _require_same_words(reference, prediction, arguments.prediction)
        predicted = [span for turn in _spans(prediction) for span in turn]
        count = count_errors(_spans(reference), predicted)
        if not count["segments_miscut"]:  # accuracy has a meaning on the reference segments only
            count["right_acts"] = count["segments"] - count["segments_wrong"]
        counts.append(count)
        found += outcomes(reference, [(len(s.words), s.act) for s in prediction.segments])
    more = analysis.analyse(arguments, found)
    if arguments.json:
        print(json.dumps(scores(counts) | more))
        return

    [(act, _)] = acts.most_common(1)
    baseline = scores(never_split(_spans(reference), act) for reference in references)
    systems = {arguments.prediction.name: scores(counts), f"never split, always {act}": baseline}
    print(f"Against {arguments.reference}, strict rule:\n\n{markdown(strict_table(systems))}")
    if more:
        print(f"\n{analysis.acts_table(more['acts'])}")


def _spans(conversation: Conversation) -> list[list[Span]]:
    return [[(len(s.words), s.act) for s in turn.segments] for turn in conversation.turns]


def _matched(
    references: list[Conversation], predictions: list[Conversation], path: Path
) -> list[Conversation]:
    """The predictions in the references' order. Two lone conversations need not share a name."""
    if len(references) == len(predictions) == 1:
        return predictions
    by_name = {conversation.name: conversation for conversation in predictions}
    names = [conversation.name for conversation in references]
    if unmatched := sorted(set(names) ^ set(by_name)):
        raise UserError(f"{path}: conversation {unmatched[0]} is in only one of the two files")
    return [by_name[name] for name in names]


def _require_same_words(reference: Conversation, prediction: Conversation, path: Path) -> None:
    words = ([word for turn in c.turns for word in turn.words] for c in (reference, prediction))
    for number, pair in enumerate(zip_longest(*words), start=1):
        if pair[0] != pair[1]:
            wanted, found = ("nothing" if word is None else repr(word) for word in pair)
            raise UserError(
                f"{path}, line {line_of_word(path, prediction.name, number)}: word {number} of "
                f"conversation {prediction.name} is {found}, where the reference has {wanted}"
            )
