import pytest
from mutants import defined, new_notebook, worked_solutions
from wrong_answers import SLIPS, miswritten

from lstm_da.course import check
from lstm_da.course.exercises import EXERCISES

pytestmark = pytest.mark.filterwarnings("ignore:Output seems independent")


def verdict_on(line, seed=0):
    name, function = miswritten(line)
    return check(function, name, seed=seed)


def test_no_wrong_answer_passes_and_most_get_more_than_a_failing_input():
    verdicts = {line: verdict_on(line) for line in SLIPS.strip().splitlines()}
    assert [line for line, verdict in verdicts.items() if verdict] == []
    nameless = ("wrong result", "wrong shape", "raises")
    named = sum(not verdict.outcome.startswith(nameless) for verdict in verdicts.values())
    print(f"{named} of {len(verdicts)} wrong answers were named")
    assert named >= 0.75 * len(verdicts)


NAMED = {
    "equal sequences change rows": (
        "packed_order: in longest_first => in np.lexsort(((-1) ** t * starts, -lengths))"
    ),
    "a word comes twice": "packed_order: starts[s] => starts[list(lengths).index(lengths[s])]",
    "not whole numbers": "packed_order: starts[s] + t => float(starts[s] + t)",
    "same mask every time": "dropout: rng.random => np.random.default_rng(0).random",
    "rng not used": "dropout: rng.random => np.random.random",
    "changes its input": "dropout: return x * ( => x *= ( ;; (1 - r) => (1 - r); return x",
    "padding found by its zeros": "read_backwards: row[:length] => row[row.any(axis=1)]",
    "90% interval": "paired_interval: [2.5, 97.5] => [5, 95]",
    "forget gate first": (
        "lstm_step: z_input, z_forget, z_output, z_candidate = => "
        "z_forget, z_input, z_candidate, z_output ="
    ),
    "h wraps round": (
        "lstm_backward: step.h_before for step in tape => tape[t - 1].h for t in range(len(xs))"
    ),
    "every row the same": (
        "lstm: h = c = np.zeros(len(U)) => h, c = np.zeros((2, len(U))) ;; "
        "h, c = lstm => h[:], c = lstm"
    ),
    "list of dz not reversed": "lstm_backward: weight_gradients(dzs => weight_gradients(dzs[::-1]",
    "back to front": "rnn_backward: return dzs => return dzs[::-1]",
    "cell stored after its tanh": "lstm_step: * np.tanh(c) => * (c := np.tanh(c))",
    "gates squashed twice": (
        "lstm_step:     c = sigmoid(z_forget) =>     "
        "z_input, z_forget, z_output = map(sigmoid, (z_input, z_forget, z_output)); "
        "c = sigmoid(z_forget)"
    ),
    "Model 2 shares the BiLSTM": 'sharing_row: == "1" => != "3" ;; == "3" => != "1"',
    "drawn twice": "generate: words.append(word) => words.append(draw(logits))",
    "not a list": "chunks: return [( => return (( ;; N, T)] => N, T))",
    "scan not used": "min_gru: scan(1 - gate, gate * candidate) => gate * candidate",
    "same rows at every step": "packed_forward: done += B => pass",
    "one row a step": "packed_forward: done += B => done += 1",
    "h not carried": "packed_forward: h, c, backward = => new, c, backward = ;; (h) => (new)",
    "tape overwritten": (
        "packed_forward: h = c = np.zeros(( => h, c = np.zeros((2, ;; (h) => (h[:, :B].copy()) ;; "
        "h, c, backward = => h[:, :B], c[:, :B], backward ="
    ),
    "first rows of dhs at every step": "packed_backward: left - B : left => :B",
    "last rows of dhs at every step": "packed_backward: left -= B => pass",
    "dhs read from the front": (
        "packed_backward: dhs[:, left - B : left] => dhs[:, -left:][:, :B]"
    ),
    "last rows of dh and dc": "packed_backward: " + " ;; ".join(4 * [":B] => -B:]"]),
    "dc and dh are one array": "packed_backward: dh, dc = => dh = dc = ;; (2, * => (",
    "slope taken at c": "lstm_cell: np.tanh(c) ** 2 => c**2",
    "forget gate shut": "one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 0, 10, 0]",
    "output gate not open": "one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 10, 0, 0]",
    "results swapped": "linear_backward: dy @ W.T, x.T @ dy => x.T @ dy, dy @ W.T",
    "a constant factor": "cross_entropy: .mean() => .mean() / np.log(2)",
    "a factor that depends on the size": "weight_gradients: .sum( => .mean(",
    "an input never used": "clip: -limit, limit => -0.5, 0.5",
    "transposed": "linear_backward: x.T @ dy => dy.T @ x",
    "rate inside the velocity": (
        "momentum_step: + gradient => - rate * gradient ;; - rate * velocity => + velocity"
    ),
    "every label in every row": "cross_entropy: np.arange(len(labels)), labels => :, labels",
    "one maximum for the batch": "cross_entropy: logits.max(axis=1, keepdims=True) => logits.max()",
    "return inside the loop": "rnn_backward:     return dzs =>         return dzs",
    "nothing stored": "one_bit_memory: [-10.0, 10, 10, 0] => [-40.0, 10, 10, 0]",
    "leaky forget gate": "one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 3, 10, 0]",
    "input gate left open": "one_bit_memory: [-10.0, 10, 10, 0] => [10.0, 10, 10, 0]",
    "never forgets": "one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 40, 10, 0]",
    "output gate shut at rest": "one_bit_memory: 10, 10, 0] => 10, -10, 0] ;; 0, 0], => 20, 0],",
    "whole rows or columns dropped": "dropout: rng.random(x.shape) => rng.random(x.shape[-1])",
}


@pytest.mark.parametrize("outcome", NAMED)
def test_a_mistake_gets_its_name_whatever_the_seed(outcome):
    assert {verdict_on(NAMED[outcome], seed).outcome for seed in (0, 1, None)} == {outcome}


def test_a_mistake_that_an_edit_would_mend_is_shown_on_its_line():
    advice = verdict_on("packed_backward: dh_before + dhU => dh_before - dhU").advice
    assert "`dh[:, :B] = dh_before - dhU @ U.mT`" in advice and "+ dhU" not in advice


@pytest.mark.parametrize(
    ("line", "part"),
    [
        ("lstm_step: sigmoid(z_forget) * c => sigmoid(z_forget) @ c", "`@`"),
        ("linear_backward: dy @ W.T => dy * W.T", "`*`"),
        ("rnn_backward: dzs[t] @ U.T => dhs[t] @ U.T", "`dhs`"),
        ("adam_step: gradient**2 => gradient", "`0.001 * gradient`"),
        ("cell_gradient: (1 - np.tanh(c) ** 2) => 1 - np.tanh(c) ** 2", "`dc + dh * o * 1"),
        ("chunks: (len(stream) - 1) // B => len(stream) // B", "`len(stream)`"),
    ],
)
def test_a_small_edit_is_given_no_name_of_a_misconception(line, part):
    verdict = verdict_on(line)
    assert verdict.outcome == "one line to look at"
    assert f"Look at {part}" in verdict.advice


def test_trying_edits_leaves_the_students_arrays_alone():
    notebook = new_notebook()
    source = "ZERO = np.zeros(1)\ndef clip(gradient, limit):\n    low = ZERO.copy()\n"
    defined(source + "    low -= 1\n    return low + gradient", "<a cell>", notebook)
    assert not check(notebook["clip"])
    assert notebook["ZERO"] == 0


def test_the_one_bit_memory_is_shown_its_own_numbers():
    advice = verdict_on("one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 2, 10, 0]").advice
    assert "1 × [1, 1], then 5 × [0, 0]" in advice and "f = 0.881" in advice


def test_two_mistakes_together_are_given_no_name():
    assert verdict_on("rnn_step: x @ W + h @ U => W @ x + U @ h").outcome == "raises ValueError"


def test_only_the_results_that_are_wrong_are_listed():
    assert verdict_on("lstm_backward: step.h_before => step.h").advice.startswith("Wrong: dU. ")


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        (
            "packed_forward: h = c = np.zeros(( => h, c = np.zeros((2, ;; "
            "h, c, backward = => h, c[:, :B], backward =",
            "tape overwritten",
        ),
        ("packed_forward: (h_before, backward) => (h_before, lambda *d: backward(*d))", "raises"),
        ("lstm_backward: dhs[t] + dh_future => dh_future.__iadd__(dhs[t])", "dh and dc are one"),
    ],
)
def test_writing_over_what_the_backward_pass_needs_does_not_pass(line, outcome):
    assert verdict_on(line).outcome.startswith(outcome)


def test_a_fault_in_an_earlier_step_is_laid_at_that_step():
    _, earlier = miswritten("cell_gradient: dc + dh => dh")
    name, later = miswritten("lstm_step_backward: do = => do =")
    later.__globals__["cell_gradient"] = earlier
    verdict = check(later, name)
    assert verdict.outcome == "fault in cell_gradient"
    assert "cell path forgotten" in verdict.advice


@pytest.mark.parametrize(
    "line",
    [
        "chunks: stream[1 : B * N + 1].reshape(B, N) => inputs + 1",
        "cross_entropy: logits.max( => logits.mean(",
        "chunks: stream[: B * N] => 1.0 * stream[: B * N]",
        "parallel_scan: int(np.ceil(np.log2(len(a)))) => 10",
        "paired_interval: (2000, len(words)) => (2000, 19)",
    ],
)
def test_an_answer_that_fits_only_the_lessons_example_does_not_pass(line):
    assert not verdict_on(line)


def test_a_seed_adds_inputs_that_a_table_of_results_does_not_have():
    exercise = EXERCISES["clip"]
    table = {repr(inputs): exercise.solution(*inputs) for inputs in exercise.cases(0)}

    def clip(*inputs):
        return table.get(repr(inputs), inputs[0])

    assert check(clip) and not check(clip, seed=1)


def test_no_seed_lets_the_bootstrap_mistake_95_for_90():
    exercise = EXERCISES["paired_interval"]
    answers = (
        exercise.solution,
        worked_solutions()["paired_interval"],
        miswritten(NAMED["90% interval"])[1],
    )
    for seed in range(40):
        ours, right, narrow = (
            [exercise.observe(answer, *inputs) for inputs in exercise.cases(seed)]
            for answer in answers
        )
        assert all(map(exercise.same, right, ours)) and not all(map(exercise.same, narrow, ours))


@pytest.mark.parametrize(
    "line",
    [
        "packed_order: np.argsort(-lengths) => np.argsort(lengths, kind='stable')[::-1]",
        "packed_order: np.argsort(-lengths) => np.argsort(-lengths, kind='stable')",
        "dropout: rng.random => rng.spawn(1)[0].random",
        "paired_interval: rng.integers => rng.spawn(1)[0].integers",
        "paired_interval: rng.integers(len(words), size=(2000, len(words))) => "
        "np.array([rng.choice(len(words), len(words)) for _ in range(2000)])",
        "adam_step: square / (1 - 0.999**t)) + 1e-8) => square) + 1e-8) * (1 - 0.999**t) ** 0.5",
        "parallel_scan: combine(earlier, later) => combine(earlier=earlier, later=later)",
        "packed_forward: h_before, c[:, :B]) => h_before=h_before, c_before=c[:, :B])",
        "packed_forward: U.shape[1] => xW.shape[2] // 4",
        "joint_error: (reference) - placed(predicted) => (predicted) - placed(reference)",
    ],
)
def test_a_choice_that_the_lesson_leaves_open_passes(line):
    assert (verdict := verdict_on(line, seed=1)), verdict
