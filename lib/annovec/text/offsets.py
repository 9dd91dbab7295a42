"""Tools count places in a text in different units. Find the unit of a file's spans, and convert it to characters."""

from collections.abc import Callable, Sequence

import numpy as np

_WIDTHS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "an emoji as two characters, as JavaScript does": lambda codes: 1 + (codes > 0xFFFF),
    "a line break as two characters, as Windows does": lambda codes: 1 + (codes == 10),
    "the bytes of UTF-8": lambda codes: 1 + np.searchsorted([0x80, 0x800, 0x10000], codes, "right"),
}

Given = tuple[int, int, str | None]
"""A span's start and end, and its text if the file has it."""


def positions(text: str, unit: str) -> Callable[[int], int]:
    """From an offset in that unit to one in characters, or to -1 if no character starts there. "" is characters."""
    if not unit:
        return int
    starts = np.append(0, np.cumsum(_WIDTHS[unit](np.frombuffer(text.encode("utf-32-le"), "<u4"))))
    return lambda offset: at if starts[at := min(int(starts.searchsorted(offset)), len(text))] == offset else -1


def offset_unit(texts: Sequence[str], spans: Sequence[Sequence[Given]]) -> str:
    """Characters, unless another unit makes far more of the spans fit, of those that it would move."""
    if all(_fits(text, *span) for text, own in zip(texts, spans, strict=True) for span in own):
        return ""
    gains = {"": 0}
    for unit in _WIDTHS:
        before = after = 0
        for text, own in zip(texts, spans, strict=True):
            position = positions(text, unit if own else "")
            for start, end, shown in own:
                if (moved := (position(start), position(end))) != (start, end):
                    before += not _fits(text, start, end, shown)
                    after += not _fits(text, *moved, shown)
        gains[unit] = before - after if 4 * after < before else 0
    return max(gains, key=gains.__getitem__)


def _fits(text: str, start: int, end: int, shown: str | None) -> bool:
    """Whether the span covers its own text or, without one, whole words."""
    if not 0 <= start < end <= len(text):
        return False
    if shown is not None:
        return text[start:end].split() == shown.split()
    cuts_a_word = any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
    return not (cuts_a_word or text[start].isspace() or text[end - 1].isspace())
