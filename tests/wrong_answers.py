"""Model-written wrong answers of the kinds that students write.

Each is a worked solution with some of its text replaced: `old => new`, and `;;` between two.
"""

# ruff: noqa: E501

import inspect

from mutants import defined, worked_solutions

SLIPS = r"""
unknown_share: < 2 => <= 2
unknown_share: < 2 => == 0
unknown_share: < 2 => >= 2
unknown_share: / len(test_words) => / len(train_words)
unknown_share: return sum => return 100 * sum
end_labels: ) - 1] => ) - 2]
end_labels: np.cumsum(segment_lengths) => np.array(segment_lengths)
end_labels: np.zeros => np.ones ;; ] = 1 => ] = 0
cut_turn:  or position == len(labels) - 1 =>
cut_turn:             words = 0 =>             words = 1
cut_turn: append(words) => append(position + 1)
segmentation_error: sum(stop - start for => sum(stop - start + 1 for
segmentation_error: ) - places( => ) & places(
segmentation_error: sum(length for length, _ in reference) => len(reference)
joint_error: {(stop, *segment) => {(0, *segment)
central_difference: / (2 * step) => / 2 * step
central_difference: f(x + nudge) - f(x - nudge) => f(x - nudge) - f(x + nudge)
central_difference: f(x - nudge) => f(x)
central_difference: = step => = 1
cross_entropy: .mean() => .sum() ;; -log_p[ => log_p[
cross_entropy: logits.max(axis=1, keepdims=True) => logits.max()
cross_entropy: .sum(axis=1, => .sum(axis=0,
cross_entropy: [np.arange(len(labels)), labels] => [:, labels]
cross_entropy: .mean() => .mean() / np.log(2)
linear_backward: x.T @ dy => dy.T @ x
linear_backward: axis=0 => axis=1
linear_backward: dy @ W.T, x.T @ dy => x.T @ dy, dy @ W.T
linear_backward: dy.sum(axis=0) => dy.sum()
embedding_backward: np.add.at(dtable, ids, dx) => dtable[ids] = dx
embedding_backward: np.add.at(dtable, ids, dx) => np.add.at(dtable, ids, dx / len(ids))
embedding_backward: ids, dx)\n    return => ids, dx * table[ids])\n    return
rnn_step:  + b) => )
rnn_step:  + b) => ) + b
rnn_step: h @ U => h * U
lstm_step: z_input, z_forget, z_output, z_candidate = => z_forget, z_input, z_candidate, z_output =
lstm_step: sigmoid(z_forget) * c => sigmoid(z_forget) @ c
lstm_step: sigmoid(z_forget) * c => (1 - sigmoid(z_forget)) * c
lstm_step:  + b, 4 => , 4
lstm_step: z_output, z_candidate = => z_candidate, z_output = ;; return h, c => return c, h
lstm_step: np.tanh(z_candidate) => sigmoid(z_candidate) ;; np.tanh(c) => c
lstm_step: np.tanh(c) => sigmoid(c)
one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, -10, 10, 0]
one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 10, 0, 0]
one_bit_memory: [20.0, -20, => [20.0, 0,
output_gate_gradient: dh * => dh @
output_gate_gradient: dh * np.tanh(c) => np.tanh(c)
cell_gradient: np.tanh(c) ** 2 => c**2
cell_gradient: np.tanh(c) ** 2 => np.tanh(c)
cell_gradient: dc + dh => dh ;; np.tanh(c) ** 2 => c**2
cell_gradient: dc + dh * o => (dc + dh) * o
product_gradients: dc_total * i, dc_total * f => dc_total * f, dc_total * i
product_gradients: dc_total * c_before => dc_total * f
product_gradients: dc_total * g, => dc_total * np.tanh(g),
squash_gradients: (1 - g**2) => (1 - g) ** 2
squash_gradients: (1 - g**2) => (1 - np.tanh(g) ** 2)
squash_gradients: do * o * (1 - o) => do * o * (1 - f)
lstm_step_backward: cell_gradient(dh, dc, o, c) => dc + dh * o * (1 - c**2)
lstm_step_backward: (di, df, do, dg) => (di, df, dg, do)
lstm_step_backward: gradient(dh, c) => gradient(dh, c_before)
lstm_step_backward: cell_gradient(dh, dc, o, c) => cell_gradient(dc, dh, o, c)
lstm_step_backward: cell_gradient(dh, dc, o, c) => dh * o ;; gates, c_before)\n => gates, c)\n
lstm: h, c = lstm_step => c, h = lstm_step
lstm: np.zeros => np.ones
lstm: np.stack(hs) => np.stack(hs, axis=1)
lstm: h, c = lstm_step => h, _ = lstm_step
rnn_backward: (dhs[t] + dh_future) * (1 - hs[t] ** 2) => dhs[t] * (1 - hs[t] ** 2) + dh_future
rnn_backward: dh_future = dzs => dh_future += dzs
rnn_backward: hs[t] ** 2 => hs[t - 1] ** 2
rnn_backward: @ U.T => @ U ;; hs[t] ** 2 => np.tanh(hs[t]) ** 2
input_gradients: dz @ W.T, dz @ U.T => dz @ U.T, dz @ W.T
input_gradients: dz @ W.T => dz @ W
input_gradients: dz @ W.T, dz @ U.T => W * dz, U * dz
weight_gradients: xs.T @ dzs, hs_before.T @ dzs => dzs.T @ xs, dzs.T @ hs_before
weight_gradients: .sum( => .mean(
lstm_backward: dhs[t] + dh_future => dhs[t]
lstm_backward: step.c_before, step.c) => step.c, step.c_before)
lstm_backward: step.h_before for => step.h for ;; dzs[t], dc = => dzs[t], _ =
lstm_backward: reversed(range(len(xs))) => range(len(xs) - 1, 0, -1)
hand_to_autograd: backward(dhs, xs, W, U, b)\n\n => backward(forward(xs, W, U, b), xs, W, U, b)\n\n
hand_to_autograd:     @by_hand\n =>
read_backwards: row[:length][::-1] => row[::-1][:length]
read_backwards: [::-1])[::-1] => [::-1])
read_backwards: row[:length] => row[row.any(axis=1)]
packed_order: argsort(-lengths) => argsort(lengths)
packed_order: t < lengths[s] => t <= lengths[s]
packed_order: np.cumsum(lengths) - lengths => np.cumsum(lengths)
unpack_rows: words[order] = packed => words = packed[order]
unpack_rows: words[order] = packed => words = packed[order[::-1]]
sum_last_states: lengths + 1 => lengths
sum_last_states: np.cumsum(lengths) - 1 => lengths - 1
sum_last_states: states[last, :H] + states[first, H:] => (states[last, :H] + states[first, H:]) / 2
tagger_logits:  + weights["b_out"] =>
tagger_logits: [forward, backward] => [backward, forward]
tagger_logits: axis=1 => axis=0
tagger_logits: anp.concatenate => np.concatenate
dropout: >= r => < r
dropout: / (1 - r) => * (1 - r)
dropout: rng.random => np.random.random
dropout: >= r) / (1 - r) => < r)
clip: -limit, limit => 0, limit
clip: -limit, limit => -0.5, 0.5
momentum_step: + gradient => - rate * gradient ;; weight - rate * velocity => weight + velocity
momentum_step: weight - rate * velocity => weight - velocity
momentum_step: momentum * velocity + gradient => velocity + momentum * gradient
next_rate: >= min => > min
next_rate: min(earlier) => max(earlier)
next_rate: min(earlier) => earlier[-1] ;; latest >= => latest >
adam_step: gradient**2 => gradient
adam_step: 0.9**t => 0.9 * t
adam_step: weight - rate => weight + rate
adam_step: 0.999 * square + 0.001 => 0.99 * square + 0.01
combined_labels: 1 + acts => acts
combined_labels: np.cumsum(segment_lengths) - 1 => np.cumsum(segment_lengths) - segment_lengths
history_window: max(0, t - history) => t - history
history_window: t + 1) => t)
classify_window: [-1] @ => [0] @
classify_window: [-1] @ => .mean(axis=0) @
classify_window: @ W + b => @ W
cascade: [-history - 1 :] => [-history:]
cascade: (segment, label(heard[-history - 1 :])) => (label(heard[-history - 1 :]), segment)
cascade: heard[-history - 1 :] => heard
wire: weights[name] for name in tagger_names => weights[name].copy() for name in tagger_names
wire: return tagger, classifier => return classifier, tagger
count_parameters: array.size => len(array)
count_parameters: array.size => sum(array.shape)
joint_gradient: = from_tagger | from_classifier => = from_tagger
joint_gradient: 0) + from => 0) * from
update: array -= => array +=
update: array -= rate * => array -=
update: array -= => array = array -
save_and_load: dict(np.load(file)) => np.load(file)
save_and_load:     file.seek(0)\n =>
pooled_error: 100 * =>
pooled_error: wrong_words.sum() / words.sum() => (1 - wrong_words.sum() / words.sum())
paired_interval: [2.5, 97.5] => [5, 95]
paired_interval: [2.5, 97.5] => [0.025, 0.975]
paired_interval: wrong_a - wrong_b => wrong_b - wrong_a
choose_history: run["dev"] => run["test"]
choose_history: return min => return max
rnn_cell: return dz, dz, 0 => return dz, dz, dz
rnn_cell: xW + hU => xW + hU + h_before
rnn_cell: h**2 => h_before**2
lstm_cell: z_i, z_f, z_o, z_g = => z_f, z_i, z_g, z_o =
lstm_cell: np.tanh(c) ** 2 => c**2
lstm_cell: np.concatenate(blocks, axis=-1) => np.concatenate(blocks)
lstm_cell: 0, dc * f => 0, dc
packed_forward:         done += B\n =>
packed_forward: done += B => done += 1
packed_forward: append((h_before, => append((h,
packed_forward: hs, axis=1 => hs
packed_backward: dh_before + dhU => dhU
packed_backward: dU += => dU =
packed_backward: dxWs[::-1] => dxWs
tagger_head:  + weights["tagger.output.b"] =>
tagger_head: weights[embedding] => weights["tagger.embedding"]
classifier_head: last - segments.lengths + 1 => last
classifier_head: np.cumsum(windows.lengths) - 1 => windows.lengths - 1
classifier_head: np.cumsum(windows.lengths) - 1 => -1
sharing_row: model == "1" => model == 1
sharing_row: model == "3" => model != "1"
unknown_share: Counter(train_words) => Counter(test_words)
unknown_share: for word in test_words) / len(test_words) => for word in set(test_words)) / len(test_words)
end_labels: sum(segment_lengths), => sum(segment_lengths) + 1,
cut_turn: len(labels) - 1 => len(labels)
cut_turn: label == 1 => label == 0
segmentation_error: sum(stop - start for start, stop in miscut) => len(miscut)
joint_error: return sum => return 1 - sum
central_difference: f(x + nudge) - f(x - nudge) => f(x + step) - f(x - step)
central_difference: (f(x + nudge) - f(x - nudge)) / => f(x + nudge) - f(x - nudge) /
cross_entropy: shifted - np.log => logits - np.log
cross_entropy: .max(axis=1, keepdims=True) => .max(axis=1)
linear_backward: dy @ W.T => W @ dy.T
linear_backward: dy.sum(axis=0) => dy.sum(axis=0, keepdims=True)
embedding_backward: np.add.at(dtable, ids, dx) => dtable[ids] += dx.sum(axis=0)
rnn_step: np.tanh(x @ W + h @ U + b) => np.tanh(x @ W) + np.tanh(h @ U) + b
rnn_step: x @ W => W @ x
lstm_step: sigmoid(z_input) * np.tanh(z_candidate) => np.tanh(z_candidate)
lstm_step: sigmoid(z_output) * np.tanh(c) => np.tanh(sigmoid(z_output) * c)
lstm_step: h @ U => c @ U
one_bit_memory: [0, 0, 0, 10]] => [10, 0, 0, 0]]
output_gate_gradient: np.tanh(c) => sigmoid(c)
cell_gradient: (1 - np.tanh(c) ** 2) => 1 - np.tanh(c) ** 2
cell_gradient: dc + dh => dc - dh
product_gradients: dc_total * g, dc_total * c_before, dc_total * i, dc_total * f => g, c_before, i, f
squash_gradients: di * i * (1 - i) => di * (1 - i)
squash_gradients: 1 - g**2 => 1 + g**2
lstm_step_backward: np.concatenate( => np.array(
lstm_step_backward: di, df, dg, dc_before = => di, dg, df, dc_before =
lstm: hs.append(h) => hs.append(c)
lstm: for x in xs => for x in xs[1:]
rnn_backward: (1 - hs[t] ** 2) => (1 - hs[t])
rnn_backward: dzs[t] @ U.T => dhs[t] @ U.T
input_gradients: dz @ U.T => U.T @ dz
weight_gradients: xs.T @ dzs => np.outer(xs.sum(0), dzs.sum(0))
lstm_backward: dhs[t] + dh_future, dc => dhs[t], dc + dh_future
lstm_backward: dxs[t], dh_future = => dxs[t], _ =
hand_to_autograd: return operation => return operation(forward, backward)
read_backwards: row[:length][::-1])[::-1] => row[:length])
packed_order: for t in range(max(lengths)) for s in longest_first => for s in longest_first for t in range(max(lengths))
unpack_rows: words[order] = packed => words[order] = packed[order]
sum_last_states: states[last, :H] + states[first, H:] => states[first, :H] + states[last, H:]
tagger_logits: W[1], U[1], b[1] => W[1], U[0], b[1]
dropout: if not training => if training
dropout: rng.random(x.shape) => rng.random()
clip: -limit, limit => limit, -limit
momentum_step: return weight - rate * velocity, velocity => return velocity, weight - rate * velocity
next_rate: rate / 2 => rate / 10
adam_step: (1 - 0.9**t) => (1 - 0.9) ** t
adam_step: 0.1 * gradient => gradient
combined_labels: 1 + acts => 1
history_window:  if conversation_of[s] == conversation_of[t] =>
classify_window: read(encodings[window])[-1] => read(encodings)[window[-1]]
cascade: [-history - 1 :] => [: history + 1]
wire: for name in classifier_names => for name in tagger_names
count_parameters: (tagger | classifier).values() => tagger.values()
joint_gradient: from_tagger.get(name, 0) => from_tagger[name]
update: (tagger | classifier).items() => tagger.items()
save_and_load: (tagger | classifier) => tagger
pooled_error: wrong_words.sum() / words.sum() => words.sum() / wrong_words.sum()
paired_interval: size=(2000, len(words)) => size=(2000, 2000)
choose_history: np.mean( => np.min(
rnn_cell: dh * (1 - h**2) => 1 - h**2
lstm_cell: dc = dc + dh => dc = dh
lstm_cell: dc * c_before => dc * c
packed_forward: h_before @ U, h_before => h_before, h_before @ U
packed_backward: in reversed(tape) => in tape
packed_backward: U.mT => U.T
tagger_head: turns.lengths) => [len(turns.ids)])
classifier_head: encodings[windows.ids] => encodings
sharing_row: {r}.bilstm => {w}.bilstm
unknown_share: / len(test_words) =>
unknown_share: < 2 => == 1
end_labels: ) - 1] => )]
end_labels: sum(segment_lengths), => len(segment_lengths),
cut_turn:             words = 0\n =>
cut_turn:  or position =>  and position
segmentation_error: (stop - length, stop) for => (stop - length, stop - 1) for
segmentation_error: stop - start for => stop for
joint_error: sum(length for _, length, _ in wrong) / sum(length for length, _ in reference) => len(wrong) / len(reference)
central_difference: (2 * step) => step
central_difference:         nudge = np.zeros_like(x)\n => ;;     slope = np => \n    nudge = np.zeros_like(x)\n    slope = np
cross_entropy: np.log(np.exp(shifted).sum(axis=1, keepdims=True)) => np.exp(shifted).sum(axis=1, keepdims=True)
cross_entropy: -log_p[ => -np.exp(log_p)[
linear_backward: x.T @ dy => x @ dy.T
linear_backward: dy @ W.T => dy * W.T
embedding_backward: np.zeros_like(table) => np.zeros_like(dx)
rnn_step: np.tanh( => sigmoid(
rnn_step: x @ W + h @ U => x @ W * (h @ U)
lstm_step: sigmoid(z_output) * => z_output *
lstm_step: * c + => * h +
lstm_step: z_input, z_forget, => z_forget, z_input, ;; np.tanh(c) => c
one_bit_memory: [-10.0, 10, 10, 0] => [-2.0, 10, 10, 0]
output_gate_gradient: np.tanh(c) => np.tanh(c) * (1 - np.tanh(c) ** 2)
cell_gradient: dh * o => dh
cell_gradient: np.tanh(c) ** 2 => np.tanh(c**2)
product_gradients: dc_total * f => f
squash_gradients: dg * (1 - g**2) => dg * g * (1 - g)
squash_gradients: df * f * (1 - f) => df * f * 1 - f
lstm_step_backward: , dc_before\n => , dc * f\n
lstm_step_backward: output_gate_gradient(dh, c) => dh * c
lstm: np.zeros(len(U)) => np.zeros(len(W))
lstm:         hs.append(h) =>     hs.append(h)
rnn_backward: dhs[t] + dh_future => dhs[t] * dh_future
rnn_backward: reversed(range(len(hs))) => range(len(hs) - 1, 0, -1)
input_gradients: dz @ W.T => (dz @ W.T).sum()
weight_gradients: hs_before.T @ dzs => xs.T @ dzs
lstm_backward: step.c_before, step.c) => step.h_before, step.c)
lstm_backward: dhs[t] + dh_future => dh_future
hand_to_autograd: lambda dhs: backward(dhs, xs, W, U, b) => backward
read_backwards: row[:length] => row[: length - 1]
packed_order: range(max(lengths)) => range(len(lengths))
unpack_rows: np.empty_like(packed) => packed
sum_last_states: states[first, H:] => states[first, :H]
tagger_logits: b[1])[::-1] => b[1])[:, ::-1]
dropout: / (1 - r) => / r
dropout: / (1 - r) => / 1 - r
clip: np.clip(gradient, -limit, limit) => np.minimum(abs(gradient), limit)
momentum_step: + gradient => - gradient
next_rate: latest >= => latest <
adam_step: np.sqrt(square / (1 - 0.999**t)) => np.sqrt(square) / (1 - 0.999**t)
adam_step: 0.9**t => 0.9 ** (t + 1)
combined_labels: np.cumsum(segment_lengths) => segment_lengths
history_window: max(0, t - history) => max(0, t - history - 1)
classify_window: [-1] @ W => [-1] * W
cascade: [word for reference in turn for word in reference] => turn[0]
wire: return tagger, classifier => return tagger, tagger
count_parameters: (tagger | classifier).values() => [*tagger.values(), *classifier.values()]
joint_gradient: 0) + from => 0) - from
update: rate * gradients[name] => rate * gradients[name] / 2
save_and_load: weights = dict(np.load(file)) => weights = tagger | classifier
pooled_error: wrong_words.sum() / words.sum() => (wrong_words / words).sum()
paired_interval: / words[draws].sum(axis=1) => / words.sum()
choose_history: == history => != history
rnn_cell: return dz, dz, 0 => return dz, 0, dz
lstm_cell: dh * np.tanh(c), => dh * c,
lstm_cell: return h, c, backward => return c, h, backward
packed_forward: done : done + B => done:B
packed_backward: h_before.mT @ dhU => h_before @ dhU
packed_backward: dh[:, :B] + dhs => dhs
tagger_head: states @ => states *
classifier_head: states[last, :H] + => states[last, :H] -
sharing_row: {w}.embedding", f"{r}.bilstm => {r}.bilstm", f"{w}.embedding
unknown_share: < 2 => < 1 ;; return sum => return 100 * sum
end_labels: np.cumsum(segment_lengths) - 1 => np.cumsum(segment_lengths)[:-1]
cut_turn: lengths, words = [], 0 => lengths, words = [], 1
segmentation_error: / sum(length for length, _ in reference) => / sum(length for length, _ in reference + predicted)
joint_error: sum(length for _, length, _ in wrong) => sum(length for length, _, _ in wrong)
central_difference: f(x + nudge) - f => f(x + nudge) + f
cross_entropy: logits - logits.max => logits + logits.max
linear_backward: dy.sum(axis=0) => x.sum(axis=0)
embedding_backward: np.zeros_like(table) => table.copy()
rnn_step: h @ U => U @ h ;; np.tanh( => (
lstm_step: * c + => * np.tanh(c) +
one_bit_memory: [-10.0, 10, 10, 0] => [-10.0, 4, 10, 0]
output_gate_gradient: dh * np.tanh(c) => dh * c
cell_gradient: (1 - np.tanh(c) ** 2) => (1 - np.tanh(c)) ** 2
product_gradients: dc_total * g, dc_total * c_before => dc_total @ g, dc_total @ c_before
squash_gradients: di * i * (1 - i) => di * sigmoid(i) * (1 - sigmoid(i))
lstm_step_backward: cell_gradient(dh, dc, o, c) => dc
lstm: lstm_step(x, h, c, => lstm_step(x, c, h,
rnn_backward: @ U.T => * U.T
input_gradients: dz @ U.T => dz[: len(U)] @ U[:, : len(U)].T
weight_gradients: dzs.sum(axis=0) => dzs[-1]
lstm_backward: dh_future = dc = np.zeros => dh_future = dc = np.ones
hand_to_autograd: backward(dhs, xs, W, U, b)\n\n => backward(xs, dhs, W, U, b)\n\n
read_backwards: read(row[:length][::-1])[::-1] => read(row[::-1])[::-1][:length]
packed_order: starts[s] + t => s + t
unpack_rows: words[order] = packed => words[np.argsort(order)] = packed
sum_last_states: states[last, :H] + => states[last, :H] *
tagger_logits: lstm(xs[::-1], => lstm(xs,
dropout: x * (rng.random(x.shape) >= r) => x * rng.random(x.shape)
clip: np.clip(gradient, -limit, limit) => np.where(abs(gradient) > limit, limit, gradient)
momentum_step: momentum * velocity + gradient => momentum * (velocity + gradient)
next_rate: = dev_losses => = train_losses
adam_step: mean / (1 - 0.9**t) => mean * (1 - 0.9**t)
combined_labels: 1 + acts => 2 + acts
history_window: == conversation_of[t] => == conversation_of[0]
classify_window: encodings[window] => encodings[window[::-1]]
cascade: heard.append(segment) => heard.insert(0, segment)
wire: {name: weights[name] for name in tagger_names} => dict(weights)
count_parameters: array.size => array.nbytes
joint_gradient: from_tagger.get(name, 0) + from_classifier.get(name, 0) => (from_tagger.get(name, 0) + from_classifier.get(name, 0)) / 2
update: rate * gradients[name] => rate * array
save_and_load: weights[name] for name in classifier => weights[name].copy() for name in classifier
pooled_error: / words.sum() => / len(words)
paired_interval: (wrong_a - wrong_b)[draws] => abs(wrong_a - wrong_b)[draws]
choose_history: {run["history"] for => {run["seed"] for
rnn_cell: (1 - h**2) => h * (1 - h)
lstm_cell: f * c_before + i * g => f * h_before + i * g
packed_forward: h_before @ U => h_before @ U.mT
packed_backward: left -= B => left -= 1
tagger_head: run(weights, bilstm, => run(weights, embedding,
classifier_head: np.cumsum(windows.lengths) - 1 => np.cumsum(segments.lengths) - 1
sharing_row: ["shared", "shared"] if model == "3" => ["shared", "shared"] if model == "2"
"""


def miswritten(line):
    """The exercise's name, and its worked solution with the replacements of one line above."""
    name, _, replacements = line.partition(": ")
    right = worked_solutions()[name]
    source = inspect.getsource(right)
    for replacement in replacements.replace(r"\n", "\n").split(" ;; "):
        old, _, new = replacement.partition(" =>")
        before, found, after = source.rpartition(old)
        assert found, f"the worked solution of {name} no longer has {old!r}"
        source = before + new.removeprefix(" ") + after
    namespace = dict(right.__globals__)
    defined(source, f"<{line}>", namespace)
    return name, namespace[name]
