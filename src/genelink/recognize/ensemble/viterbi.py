"""Viterbi decoding under a trigram model, for many sentences at once."""

from __future__ import annotations

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints


def viterbi(states: Ints, scores: Floats, lengths: Ints, transitions: Floats) -> Ints:
    """For each word, which of its candidate states lies on its sentence's best path.

    `states` and `scores` have a row of candidates for each word of the sentences, end to end.
    `transitions[a, b, c]` scores state c after a and b; its last state is a sentence's edge.
    """
    size = len(transitions)
    edge, flat = size - 1, transitions.ravel()
    width = states.shape[1]
    # With the longest sentence first, those still running at any step form a prefix.
    order = np.argsort(-lengths, kind="stable")
    starts = (np.cumsum(lengths) - lengths)[order]
    running = np.searchsorted(-lengths[order], -np.arange(lengths.max(initial=0) + 1)).tolist()

    # Sentences lie along the last axis, where NumPy's loops are fast.
    columns = [np.full((width, len(lengths)), edge)] * 2
    best = [np.zeros((width, width, len(lengths)), np.float32)]
    for step, count in enumerate(running[:-1]):
        words = starts[:count] + step
        current = states[words].T
        history = (columns[-2][:, None, :count] * size + columns[-1][:, :count]) * size
        paths = flat.take(history[:, :, None] + current) + best[-1][:, :, None, :count]
        best.append(paths.max(axis=0) + scores[words].T)
        columns.append(current)

    # Working out each back-pointer on the best path alone is cheaper than keeping them all.
    chosen = np.zeros(len(states), np.int64)
    previous, last = np.zeros((2, len(lengths)), np.int64)
    for step in reversed(range(len(running) - 1)):
        count, longer = running[step], running[step + 1]
        first, second, third = columns[step : step + 3]
        if count > longer:
            ending = slice(longer, count)
            final = transitions[second[:, None, ending], third[:, ending], edge]
            totals = (best[step + 1][:, :, ending] + final).reshape(width * width, -1)
            previous[ending], last[ending] = np.divmod(totals.argmax(axis=0), width)
        lanes, middle, end = np.arange(count), previous[:count], last[:count]
        chosen[starts[:count] + step] = end
        arrivals = transitions[first[:, :count], second[middle, lanes], third[end, lanes]]
        earlier = (best[step][:, middle, lanes] + arrivals).argmax(axis=0)
        last[:count] = middle
        previous[:count] = earlier
    return chosen
