"""Sum weights over equal (left, right, context) rows. Sums have 64 bits, and no two numbers are packed into one key."""

from typing import NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.simd import prefetch

_AHEAD = 8
_SCAN = 4096
_STAGED = 1 << 18
"""How many of a word's pairs are listed before they are added up."""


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
def _hash(right: int, context: int, bits: int) -> np.uint64:
    mixed = (np.uint64(right) + np.uint64(context) * np.uint64(0xD1B54A32D192ED03)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed >> np.uint64(64 - bits)


@kernel
def _add_up(staged: Rows, count: int, slots: np.ndarray, bits: int, out: Rows, begin: int, end: int) -> tuple:
    """Add the first `count` staged rows to those of one `left`, `out[begin:end]`. Return the new slots, bits and end.

    The first 2^bits `slots` are a hash table of positions in `out`, which grows as needed. Positions before `begin`
    count as empty, so the next `left` can start with 1 bit and without clearing it.
    """
    (_, rights, contexts, weights), (_, out_right, out_context, out_weight) = staged, out
    hashed = end
    if 1 << bits < 2 * (end - begin + count):
        while 1 << bits < 3 * (end - begin + count):
            bits += 1
        if len(slots) < 1 << bits or end > begin:
            slots, hashed = np.full(1 << bits, -1, np.int64), begin
    mask = np.uint64((1 << bits) - 1)
    for place in range(hashed, end):
        slot = _hash(out_right[place], out_context[place], bits)
        while slots[slot] >= begin:
            slot = (slot + np.uint64(1)) & mask
        slots[slot] = place
    for at in range(count):
        right, context = rights[at], contexts[at]
        slot = _hash(right, context, bits)
        place = slots[slot]
        while place >= begin and (out_right[np.uint64(place)] != right or out_context[np.uint64(place)] != context):
            slot = (slot + np.uint64(1)) & mask
            place = slots[slot]
        if place >= begin:
            out_weight[np.uint64(place)] += weights[at]
        else:
            slots[slot] = end
            out_right[end], out_context[end], out_weight[end] = right, context, weights[at]
            end += 1
    return slots, bits, end


@kernel
def _add_up_plain(staged: Rows, count: int, slots: np.ndarray, out: Rows, begin: int, end: int) -> int:
    """As `_add_up`, for rows that all have context 0. Each right has its own slot, so nothing needs a branch."""
    rights, weights, out_right, out_weight = staged.right, staged.weight, out.right, out.weight
    before = end
    out_weight[end : end + min(count, len(slots))] = 0
    for at in range(count):
        right = np.uint64(rights[at])
        is_new = slots[right] < begin
        slots[right] = place = max(slots[right], end * is_new)
        out_right[np.uint64(place)] = right
        out_weight[np.uint64(place)] += weights[at]
        end += is_new
    out.context[before:end] = 0
    return end


@kernel
def _first(rows: Rows, count: int) -> Rows:
    return Rows(rows.left[:count], rows.right[:count], rows.context[:count], rows.weight[:count])


@kernel
def sum_rows(rows: Rows, variables: int) -> Rows:
    """The distinct rows, in order of `left`, each with the sum of its weights."""
    order, starts = _group(rows.left, variables)
    most = (starts[1:] - starts[:-1]).max()
    staged, slots, out, end = empty_rows(most), np.full(2, -1, np.int64), empty_rows(len(order)), 0
    for left in range(variables):
        count = starts[left + 1] - starts[left]
        for at in range(count):
            row = order[starts[left] + at]
            staged.right[at], staged.context[at] = rows.right[row], rows.context[row]
            staged.weight[at] = rows.weight[row]
        begin = end
        slots, _, end = _add_up(staged, count, slots, 1, out, begin, end)
        out.left[begin:end] = left
    return _first(out, end)


class Text(NamedTuple):
    """Sentence s is `words[offsets[s]:offsets[s + 1]]`. With more than one word class, each word has its class."""

    words: np.ndarray
    offsets: np.ndarray
    word_class: np.ndarray
    sentence_class: np.ndarray


@kernel
def renumber(tokens: np.ndarray, offsets: np.ndarray, new_rows: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Write each token's new row to `words`, except those that are -1. Return the sentences' new offsets."""
    starts, end = np.zeros_like(offsets), 0
    for sentence in range(len(offsets) - 1):
        for at in range(offsets[sentence], offsets[sentence + 1]):
            words[end] = row = new_rows[np.uint64(tokens[np.uint64(at)])]
            end += row >= 0
        starts[sentence + 1] = end
    return starts


@kernel
def _occurrences(text: Text, first: int, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the words from `first` on occur, by word: their position, their sentence's two ends, and its class.

    Word `first + w` occurs `seen[w]` times, and its occurrences begin at `starts[w]`.
    """
    words, offsets = text.words, text.offsets
    starts = np.concatenate((np.zeros(1, np.int64), np.cumsum(seen)))
    found, free, sentence = np.empty((starts[-1], 4), np.int64), starts.copy(), 0
    hits = np.empty(_SCAN, np.int64)
    for begin in range(0, len(words), _SCAN):
        some, count = words[begin : begin + _SCAN], np.uint64(0)
        for at in range(len(some)):
            hits[count] = begin + at
            count += np.uint64(np.uint32(some[at] - first) < np.uint32(len(seen)))  # No branch to mispredict.
        for at in hits[:count]:
            while offsets[sentence + 1] <= at:
                sentence += 1
            place = free[words[at] - first]
            found[place, 0], found[place, 1], found[place, 2] = at, offsets[sentence], offsets[sentence + 1]
            found[place, 3] = text.sentence_class[sentence]
            free[words[at] - first] += 1
    return found, starts


@kernel
def count_windows(text: Text, n: int, first: int, seen: np.ndarray, decay: np.ndarray, out: Rows) -> Rows:
    """Count each unordered pair of words in a sentence once, with weight `decay[distance - 1]`, as left >= right.

    It counts the band of words that begins with `first`, which occur `seen` times. With n word classes, a row's context
    is (sentence class · n + greater word class) · n + lesser word class. `out` has room for every row.
    """
    words, word_class, window = text.words, text.word_class, len(decay)
    by_offset = np.concatenate((decay[::-1], np.zeros(1), decay))
    found, starts = _occurrences(text, first, seen)
    staged, end, plain = empty_rows(_STAGED + 2 * window + 1), 0, n == 1 and not found[:, 3].any()
    rights, contexts, weights = staged.right, staged.context, staged.weight
    slots = np.full(first + len(seen) if plain else 2, -1, np.int64)
    for word in range(first, first + len(seen)):
        count, bits, begin, last = np.uint64(0), 1, end, starts[word - first + 1] - 1
        for place in range(starts[word - first], last + 1):
            at, soon = found[place, 0], found[min(place + _AHEAD, len(found) - 1), 0]
            prefetch(words, soon - window)
            prefetch(words, soon + window)
            prefetch(word_class, soon if n > 1 else 0)
            base, own = found[place, 3] * n, word_class[at] if n > 1 else 0
            for near in range(max(found[place, 1], at - window), min(found[place, 2], at + window + 1)):
                other, theirs = words[np.uint64(near)], word_class[np.uint64(near)] if n > 1 else 0
                rights[count], weights[count] = other, by_offset[np.uint64(near - at + window)]
                contexts[count] = (base + max(own, theirs)) * n + min(own, theirs)
                count += np.uint64((other < word) | ((other == word) & (near > at)))  # No branch to mispredict.
            if count >= _STAGED or place == last:
                if plain:
                    end = _add_up_plain(staged, np.int64(count), slots, out, begin, end)
                else:
                    slots, bits, end = _add_up(staged, np.int64(count), slots, bits, out, begin, end)
                count = np.uint64(0)
        out.left[begin:end] = word
    return _first(out, end)


@kernel
def place_edges(
    first: np.ndarray, second: np.ndarray, weights: np.ndarray, new_rows: np.ndarray, free: np.ndarray,
    columns: np.ndarray, values: np.ndarray,
) -> None:  # fmt: skip
    """Write each edge, in both directions, to the next `free` place of its row in a CSR matrix."""
    for at in range(len(weights)):
        a, b = new_rows[first[at]], new_rows[second[at]]
        for row, column in ((a, b), (b, a)):
            columns[free[row]], values[free[row]] = column, weights[at]
            free[row] += 1
