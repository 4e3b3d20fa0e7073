"""A second right answer to each exercise, written differently from the worked one."""

import math
import pickle
from collections import defaultdict, deque

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive

from lstm_da.nn import equations


def unknown_share(train_words, test_words):
    known = {word for word in train_words if train_words.count(word) >= 2}
    return 1 - np.isin(test_words, list(known)).mean()


def end_labels(segment_lengths):
    return [i == n - 1 for n in segment_lengths for i in range(n)]


def cut_turn(labels):
    return (len(run) + 1 for run in "".join(map(str, labels[:-1])).split("1"))


def spell(segments, acts):
    """For each word, how far it is from both ends of its segment."""
    return [(i, n - i, act if acts else None) for n, act in segments for i in range(n)]


def segmentation_error(reference, predicted):
    return np.mean([a != b for a, b in zip(spell(reference, 0), spell(predicted, 0), strict=True)])


def joint_error(reference, predicted):
    right = sum(map(tuple.__eq__, spell(reference, 1), spell(predicted, 1)))
    return 1 - right / len(spell(reference, 1))


def central_difference(f, x, step):
    nudges = step * np.eye(x.size).reshape(x.size, *x.shape)
    return np.reshape([f(x + nudge) - f(x - nudge) for nudge in nudges], x.shape) / step / 2


def cross_entropy(logits, labels):
    losses = [np.logaddexp.reduce(row) - row[y] for row, y in zip(logits, labels, strict=True)]
    return math.fsum(losses) / len(losses)


def linear_backward(x, W, dy):
    return [np.einsum("nk,ek->ne", dy, W), np.einsum("ne,nk->ek", x, dy), sum(dy)]


def embedding_backward(table, ids, dx):
    return (np.eye(len(table))[ids].T @ dx).astype(np.float32)


def lstm_step(x, h, c, W, U, b):
    z = np.append(x, h) @ np.vstack([W, U]) + b
    i, f, o = (1 / (1 + np.exp(-z))).reshape(4, -1)[:3]
    cell = i * np.tanh(z[-len(h) :]) + c * f
    return np.tanh(cell) * o, cell


def one_bit_memory():
    return [[30, -14, 0, 0], [0, 0, 0, 2]], [[0, 0, 0, 0.1]], [-15, 8, 4, 0]


def lstm_step_backward(dh, dc, gates, c_before, c):
    def loss(z, before):
        zeros = np.zeros((1, len(z)))
        h, cell = equations.lstm_step(np.zeros(1), np.zeros(1), before, zeros, zeros, z)
        return anp.sum(h * dh + cell * dc)

    s = np.concatenate(gates[:3])
    return grad(loss, (0, 1))(np.append(np.log(s / (1 - s)), np.arctanh(gates[3])), c_before)


def lstm(xs, W, U, b):
    states = [(np.zeros(b.size // 4),) * 2]
    for x in xs:
        states.append(lstm_step(x, *states[-1], W, U, b))
    return np.array(states)[1:, 0]


def lstm_backward(dhs, xs, W, U, b):
    return grad(lambda *a: anp.sum(equations.lstm(*a) * dhs), (0, 1, 2, 3))(xs, W, U, b)


def hand_to_autograd(forward, backward):
    joined = primitive(forward)
    defvjp(joined, *(lambda _, *a, n=n: lambda g: backward(g, *a)[n] for n in range(4)))
    return joined


def read_backwards(read, padded, lengths):
    out = np.full(padded.shape, np.nan)
    for s, n in enumerate(lengths):
        out[s, :n] = np.flipud(read(np.roll(np.flipud(padded[s]), n, axis=0))[:n])
    return out


def packed_order(lengths):
    return np.lexsort((-np.repeat(lengths, lengths), np.concatenate([range(n) for n in lengths])))


def unpack_rows(packed, order):
    return [packed[list(order).index(word)] for word in range(len(order))]


def sum_last_states(states, lengths):
    pieces = np.split(states.reshape(len(states), 2, -1), np.cumsum(lengths)[:-1])
    return [piece[-1, 0] + piece[0, 1] for piece in pieces]


def tagger_logits(weights, ids, lstm):
    logits = weights["b_out"]
    for d, out in enumerate(anp.split(weights["W_out"], 2)):
        way = slice(None, None, 1 - 2 * d)
        hs = lstm(weights["embedding"][ids[way]], *(weights[name][d] for name in "WUb"))
        logits = logits + anp.dot(hs[way], out)
    return logits


def combined_labels(segment_lengths, acts):
    return np.repeat(acts + 1, segment_lengths) * end_labels(segment_lengths)


def dropout(x, r, rng, training):
    keep = 1 - r * training
    return anp.where(rng.binomial(1, keep, x.shape), x / keep, 0)


def clip(gradient, limit):
    return np.sign(gradient) * np.minimum(abs(gradient), limit)


def momentum_step(weight, velocity, gradient, rate, momentum):
    velocity *= momentum
    velocity += gradient
    weight -= rate * velocity
    return weight, velocity


def next_rate(rate, train_losses, dev_losses):
    return rate if np.argmin(dev_losses) == len(dev_losses) - 1 else 0.5 * rate


def history_window(t, conversation_of, history):
    return range(max(t - history, conversation_of.index(conversation_of[t])), t + 1)


def classify_window(encodings, window, read, W, b):
    *_, u = read(np.stack([encodings[s] for s in window]))
    return b + W.T @ u


def cascade(turns, cut, label, history):
    window = deque(maxlen=history + 1)
    for turn in turns:
        for segment in cut(np.concatenate(turn).tolist()):
            window.append(segment)
            yield [segment, label(list(window))]


def wire(weights, tagger_names, classifier_names):
    return [
        {n: w for n, w in weights.items() if n in ns} for ns in (tagger_names, classifier_names)
    ]


def count_parameters(tagger, classifier):
    private = [a for a in classifier.values() if not any(a is b for b in tagger.values())]
    return sum(np.prod(a.shape) for a in [*tagger.values(), *private])


def joint_gradient(from_tagger, from_classifier):
    total = defaultdict(float)
    for name, gradient in [*from_classifier.items(), *from_tagger.items()]:
        total[name] = total[name] + gradient
    return total


def update(tagger, classifier, gradients, rate):
    new = {name: w - rate * gradients[name] for name, w in {**tagger, **classifier}.items()}
    for head in (tagger, classifier):
        head.update({name: new[name] for name in head})


def save_and_load(tagger, classifier, file):
    pickle.dump((tagger, classifier), file)
    file.seek(0)
    return pickle.load(file)


def pooled_error(wrong_words, words):
    return np.average(100 * wrong_words / words, weights=words)


def paired_interval(wrong_a, wrong_b, words, rng):
    gaps = []
    for _ in range(2000):
        draw = rng.choice(len(words), len(words))
        gaps.append((wrong_a[draw].sum() - wrong_b[draw].sum()) / words[draw].sum())
    return 100 * np.quantile(gaps, [0.025, 0.975])


def choose_history(runs):
    totals = np.bincount([r["history"] for r in runs], [r["dev"] for r in runs])
    return np.where(totals > 0, totals, np.inf).argmin()
