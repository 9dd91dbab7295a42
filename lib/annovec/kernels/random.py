"""Random draws whose state is an argument, so that a result never depends on which thread made it.

The generator is SplitMix64 (Steele, Lea and Flood 2014). Weighted draws use Walker's alias method.
"""

import numpy as np

from annovec.kernels.jit import kernel

ALIAS = np.dtype([("threshold", np.uint32), ("usual", np.int32), ("other", np.int32)])
_LOW = np.uint64(0xFFFFFFFF)


@kernel
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state, and 64 random bits."""
    state = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@kernel
def below(bits: np.uint64, bound: int) -> np.int64:
    """A number from 0 to `bound` - 1, from the high 32 bits."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@kernel
def low_bits(bits: np.uint64) -> np.uint64:
    """The 32 bits that `below` leaves unused."""
    return bits & _LOW


@kernel
def choose(entry: np.void, bits: np.uint64) -> np.int32:
    """Draw one of the two values of an alias table's entry. The caller picks the entry with `below(bits, ...)`."""
    usual, other = entry["usual"], entry["other"]
    return usual if low_bits(bits) < entry["threshold"] else other


def alias_tables(offsets: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each group `offsets[g]:offsets[g + 1]`, the table that draws its values in proportion to their weights."""
    # NumPy allocates the table because, unlike Numba, it asks for huge pages, which speed up random reads.
    return fill_tables(np.empty(len(values), ALIAS), offsets, values, weights)


@kernel
def fill_tables(entries: np.ndarray, offsets: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    longest = np.diff(offsets).max()
    share, stack = np.empty(longest), np.empty(longest, np.int64)
    for group in range(len(offsets) - 1):
        first, size = offsets[group], offsets[group + 1] - offsets[group]
        total = 0.0
        for at in range(size):
            total += weights[first + at]
        light, heavy = 0, size  # Light entries stack up from the left, heavy ones from the right.
        for at in range(size):
            entries[first + at]["threshold"] = _LOW
            entries[first + at]["usual"] = entries[first + at]["other"] = values[first + at]
            share[at] = weights[first + at] * (size / total)
            stack[light] = stack[heavy - 1] = at  # Writing to both stacks avoids a branch. Only one is kept.
            light += share[at] < 1
            heavy -= share[at] >= 1
        while light > 0 and heavy < size:
            taker, giver = stack[light - 1], stack[heavy]
            entries[first + taker]["threshold"] = np.uint32(max(share[taker], 0.0) * 4294967295.0)
            entries[first + taker]["other"] = values[first + giver]
            share[giver] -= 1 - share[taker]
            if share[giver] < 1:
                stack[light - 1] = giver
                heavy += 1
            else:
                light -= 1
    return entries
