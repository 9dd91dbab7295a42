"""Sum weights over equal (left, right, context) rows. Sums have 64 bits, and no two numbers are packed into one key."""

from typing import NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.simd import prefetch

_AHEAD = 8


class Rows(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    context: np.ndarray
    weight: np.ndarray


@kernel
def empty_rows(size: int) -> Rows:
    return Rows(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int64), np.empty(size))


@kernel
def _group(keys: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Counting sort. `order[starts[g]:starts[g + 1]]` are the positions in `keys` at which key g occurs."""
    starts = np.zeros(groups + 1, np.int64)
    for key in keys:
        starts[key + 1] += 1
    starts = np.cumsum(starts)
    order, free = np.empty(len(keys), np.int64), starts.copy()
    for at, key in enumerate(keys):
        order[free[key]] = at
        free[key] += 1
    return order, starts


@kernel
def _add_up(left: int, staged: Rows, count: int, slots: np.ndarray, out: Rows, end: int) -> int:
    """Append the distinct rows among the first `count` staged ones to `out`, which ends at `end`. Return the new end.

    `slots` is a hash table of positions in `out`. Positions from earlier calls count as empty, so it needs no clearing.
    """
    rights, contexts, weights = staged.right, staged.context, staged.weight
    out_left, out_right, out_context, out_weight = out
    begin, bits = end, 1
    while 1 << bits < 4 * count and 2 << bits <= len(slots):
        bits += 1
    for at in range(count):
        right, context = rights[at], contexts[at]
        mixed = (np.uint64(right) + np.uint64(context) * np.uint64(0xD1B54A32D192ED03)) * np.uint64(0x9E3779B97F4A7C15)
        slot = mixed >> np.uint64(64 - bits)
        place = slots[slot]
        while place >= begin and (out_right[np.uint64(place)] != right or out_context[np.uint64(place)] != context):
            slot = (slot + np.uint64(1)) & np.uint64((1 << bits) - 1)
            place = slots[slot]
        if place >= begin:
            out_weight[np.uint64(place)] += weights[at]
        else:
            slots[slot] = end
            out_left[end], out_right[end], out_context[end], out_weight[end] = left, right, context, weights[at]
            end += 1
    return end


@kernel
def _add_up_plain(left: int, staged: Rows, count: int, slots: np.ndarray, out: Rows, end: int) -> int:
    """As `_add_up`, for rows that all have context 0. Each right has its own slot, so nothing needs a branch."""
    rights, weights = staged.right, staged.weight
    out_left, out_right, out_context, out_weight = out
    begin = end
    out_weight[begin : begin + min(count, len(slots))] = 0
    for at in range(count):
        right = np.uint64(rights[at])
        is_new = slots[right] < begin
        slots[right] = place = max(slots[right], end * is_new)
        out_right[np.uint64(place)] = right
        out_weight[np.uint64(place)] += weights[at]
        end += is_new
    out_left[begin:end], out_context[begin:end] = left, 0
    return end


@kernel
def _first(rows: Rows, count: int) -> Rows:
    return Rows(rows.left[:count], rows.right[:count], rows.context[:count], rows.weight[:count])


@kernel
def sum_rows(rows: Rows, variables: int) -> Rows:
    """The distinct rows, in order of `left`, each with the sum of its weights."""
    order, starts = _group(rows.left, variables)
    most = (starts[1:] - starts[:-1]).max()
    staged, slots, out, end = empty_rows(most), np.full(4 * most + 2, -1, np.int64), empty_rows(len(order)), 0
    for left in range(variables):
        count = starts[left + 1] - starts[left]
        for at in range(count):
            row = order[starts[left] + at]
            staged.right[at], staged.context[at] = rows.right[row], rows.context[row]
            staged.weight[at] = rows.weight[row]
        end = _add_up(left, staged, count, slots, out, end)
    return _first(out, end)


@kernel
def count_windows(
    words: np.ndarray, offsets: np.ndarray, variables: int, decay: np.ndarray, classes: tuple, out: Rows
) -> Rows:
    """Count each unordered pair of words in a sentence once, with weight `decay[distance - 1]`, as left >= right.

    `classes` is a class for each word, one for each sentence, and the number n of word classes. A row's context is
    (sentence class · n + greater word class) · n + lesser word class. `out` has room for every pair.
    """
    word_class, sentence_class, n = classes
    window, sentence_of = len(decay), np.empty(len(words), np.int32)
    by_offset = np.concatenate((decay[::-1], np.zeros(1), decay))
    order, starts = _group(words, variables)
    pairs, total = np.zeros(variables, np.int64), 0
    for sentence in range(len(offsets) - 1):
        begin, stop = offsets[sentence], offsets[sentence + 1]
        for at in range(begin, stop):
            sentence_of[at] = sentence
            pairs[words[at]] += min(window, at - begin) + min(window, stop - at - 1)
            total += min(window, at - begin)
    most = min(int(pairs.max()), total) + 1
    staged, end, plain = empty_rows(most), 0, n == 1 and not sentence_class.any()
    rights, contexts, weights = staged.right, staged.context, staged.weight
    slots = np.full(variables if plain else 4 * most + 2, -1, np.int64)
    for word in range(variables):
        count = np.uint64(0)
        for place in range(starts[word], starts[word + 1]):
            at, soon = order[place], order[min(place + _AHEAD, len(order) - 1)]
            prefetch(sentence_of, order[min(place + 2 * _AHEAD, len(order) - 1)])
            prefetch(offsets, sentence_of[soon])
            prefetch(sentence_class, sentence_of[soon])
            prefetch(words, soon - window)
            prefetch(words, soon + window)
            sentence = sentence_of[at]
            base, own = np.int64(sentence_class[sentence]) * n, word_class[at] if n > 1 else 0
            for near in range(max(offsets[sentence], at - window), min(offsets[sentence + 1], at + window + 1)):
                other, theirs = words[np.uint64(near)], word_class[np.uint64(near)] if n > 1 else 0
                rights[count], weights[count] = other, by_offset[np.uint64(near - at + window)]
                contexts[count] = (base + max(own, theirs)) * n + min(own, theirs)
                count += np.uint64((other < word) | ((other == word) & (near > at)))  # No branch to mispredict.
        if plain:
            end = _add_up_plain(word, staged, np.int64(count), slots, out, end)
        else:
            end = _add_up(word, staged, np.int64(count), slots, out, end)
    return _first(out, end)
