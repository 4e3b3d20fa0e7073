import sys
from functools import partial
from itertools import accumulate
from xml.etree import ElementTree

import numpy as np
import other_solutions
import pytest
from IPython.core.formatters import DisplayFormatter

from lstm_da.course import check, guess, mine_or_ours
from lstm_da.course.checking.attempt import attempt
from lstm_da.course.checking.checker import Verdict
from lstm_da.course.checking.mistakes import wrong_answers
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.tape import record
from lstm_da.models.sharing import SHARING
from lstm_da.models.tagger import end_labels
from lstm_da.nn.cells import rnn_step


def test_the_course_is_as_large_as_promised():
    assert len(EXERCISES) >= 30
    assert sum(len(wrong_answers(exercise)) for exercise in EXERCISES.values()) >= 50
    assert {exercise.lesson for exercise in EXERCISES.values()} == set(range(1, 16))


@pytest.mark.parametrize("name", EXERCISES)
def test_differently_written_right_answers_pass(name):
    for seed in (0, 1):
        verdict = check(getattr(other_solutions, name), name, seed=seed)
        assert verdict, verdict


@pytest.mark.parametrize("name", EXERCISES)
def test_our_own_answer_is_right_and_earns_nothing(name):
    """Only an answer that is right in every other way is told that it calls ours."""
    exercise = EXERCISES[name]
    for function in (exercise.answer, lambda *inputs: exercise.solution(*inputs)):
        assert check(function, name).outcome == "calls our answer"


def only_when_hard(gradient, limit):
    return (
        gradient.clip(-limit, limit)
        if len(gradient) < 6
        else EXERCISES["clip"].solution(gradient, limit)
    )


@pytest.mark.parametrize(
    ("name", "function", "ours"),
    [
        ("clip", only_when_hard, "clip"),
        ("clip", partial(EXERCISES["clip"].solution), "clip"),
        ("lstm", lambda *inputs: np.array([step.h for step in record(*inputs)]), "record"),
        ("end_labels", lambda lengths: (x for x in end_labels(np.array(lengths))), "end_labels"),
        ("rnn_step", lambda x, h, W, U, b: rnn_step(x @ W + b, h @ U, h)[0], "rnn_step"),
        ("sharing_row", lambda model: list(SHARING[model]), "SHARING"),
        ("lstm", lambda *inputs: run_layers(*inputs), "run_layers"),  # noqa: F821
    ],
)
def test_our_answer_is_found_behind_a_wrapper(name, function, ours):
    tracer = sys.gettrace()
    verdict = check(function, name)
    assert verdict.outcome == "calls our answer"
    assert f"`{ours}`" in verdict.advice
    assert sys.gettrace() is tracer


def test_our_answer_to_another_exercise_may_be_used():
    def combined_labels(segment_lengths, acts):
        return np.repeat(acts + 1, segment_lengths) * end_labels(segment_lengths)

    assert check(combined_labels)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mistake_gets_its_own_name_and_no_other(name):
    exercise, rng = EXERCISES[name], np.random.default_rng(5)
    cases = [exercise.inputs(rng, size) for size in exercise.sizes]
    results = {}
    for (mistake, _), wrong in wrong_answers(exercise).items():
        assert check(wrong, name).outcome == mistake
        results[mistake] = [attempt(exercise, wrong, inputs).result for inputs in cases]
    for mistake, own in results.items():
        alike = [other for other in results if all(map(exercise.same, own, results[other]))]
        assert alike == [mistake]


def test_mistakes_are_named_as_students_would_write_them():
    def cross_entropy(logits, labels):
        return np.mean(np.log(np.exp(logits).sum(1)) - logits[range(len(labels)), labels])

    def central_difference(f, x, step):
        slope = np.zeros(x.shape)
        for i in np.ndindex(x.shape):
            x[i] += step
            above = f(x)
            x[i] -= 2 * step
            slope[i] = (above - f(x)) / (2 * step)
        return slope

    def update(tagger, classifier, gradients, rate):
        for head in (tagger, classifier):
            for name in head:
                head[name] = head[name] - rate * gradients[name]

    outcomes = [check(function).outcome for function in (cross_entropy, central_difference, update)]
    assert outcomes == ["overflow", "entry not restored", "untied by the update"]


def unwritten(*inputs):
    raise NotImplementedError


@pytest.mark.filterwarnings("ignore:Output seems independent")
@pytest.mark.parametrize("name", EXERCISES)
def test_an_untouched_exercise_is_not_attempted_and_nonsense_does_not_break_the_checker(name):
    assert check(unwritten, name).outcome == "not attempted"
    for nonsense in (None, 7, 10**400, "no", [], {}, (1, [2, 3]), np.zeros((2, 2, 2)), object()):
        assert not check(lambda *inputs, answer=nonsense: answer, name)


@pytest.mark.parametrize(
    ("function", "outcome"),
    [
        (lambda gradient, limit: None, "returns nothing"),
        (lambda gradient, limit: gradient.ravel(), "wrong shape"),
        (lambda gradient, limit: gradient.clip(-limit, limit, out=gradient), "changes its input"),
    ],
)
def test_general_faults(function, outcome):
    assert check(function, "clip").outcome == outcome


def test_an_answer_that_would_fail_in_training_does_not_pass():
    def dropout(x, r, rng, training):
        y = x.copy()
        y[rng.random(x.shape) < r * training] = 0
        return y / (1 - r * training)

    assert check(dropout).outcome == "autograd cannot follow it"
    assert check(lambda *a: list(other_solutions.lstm(*a)), "lstm").outcome == "not an array"


def test_of_several_results_the_wrong_one_is_named():
    def linear_backward(x, W, dy):
        return dy @ W.T, 2 * x.T @ dy, dy.sum(axis=0)

    assert "Wrong: dW." in check(linear_backward).advice


def test_an_unknown_mistake_shows_the_smallest_failing_input():
    def pooled_error(wrong_words, words):
        print("turns:", len(words))
        return 100 * wrong_words[:2].sum() / words[:2].sum()

    verdict = check(pooled_error)
    assert verdict.outcome == "wrong result"
    assert "turns: 3" in verdict.advice and "Expected:" in verdict.advice


def test_an_exception_is_shown_at_the_students_line():
    def clip(gradient, limit):
        return np.concatenate([gradient, limit])

    verdict = check(clip)
    assert verdict.outcome == "raises ValueError"
    assert "return np.concatenate([gradient, limit])" in verdict.advice
    assert "lstm_da" not in verdict.advice


def test_a_verdict_is_coloured_and_the_students_text_stays_text():
    def clip(gradient, limit):
        raise RuntimeError("<img src=x> & $x$")

    verdicts = [check(function, "clip") for function in (clip, unwritten, other_solutions.clip)]
    formats = [DisplayFormatter().format(verdict)[0] for verdict in verdicts]
    assert [shown["text/plain"] for shown in formats] == list(map(repr, verdicts))
    assert formats[2]["text/plain"] == "✓ clip: passed"
    pages = [ElementTree.fromstring(f["text/html"].replace("<br>", "<br/>")) for f in formats]
    assert len({page.get("style") for page in pages}) == 3
    assert "<img src=x> & $x$" in pages[0].find("pre").text
    assert "<i>" not in Verdict("<i>", "<i>", "`<i>` <i>")._repr_html_()
    assert "<b>✓ leaky_gate: passed</b>" in guess("leaky_gate", "c")._repr_html_()


def test_a_lesson_goes_on_with_ours_until_yours_passes():
    def clip(gradient, limit):
        return gradient

    assert mine_or_ours(other_solutions.clip) is other_solutions.clip
    assert mine_or_ours(clip) is EXERCISES["clip"].solution


@pytest.mark.parametrize(("typed", "example"), [("lstm_step", "lstm_step"), (3.3, "rnn_step")])
def test_a_name_in_place_of_the_function_gets_an_example(typed, example):
    assert not (verdict := check(typed))
    assert f"`check({example})`" in verdict.advice


def test_a_scan_must_work_in_few_rounds():
    def one_by_one(combine, a, b):
        steps = accumulate(zip(a, b, strict=True), combine)
        return np.array([h for _, h in steps])

    assert check(one_by_one, "parallel_scan").outcome == "not a parallel scan"
