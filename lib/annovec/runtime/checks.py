"""Checks of settings, each with a message that names the setting and what it may be."""

import difflib
import math
import os
import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import psutil

from annovec.runtime.errors import InputError


def whole(name: str, value: Any, least: int = 1, most: int = 2**31 - 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")


def number(name: str, value: Any, *, zero: bool = False) -> None:
    real = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not real or value < 0 or (value == 0 and not zero):
        raise InputError(f"{name} must be a finite number {'of 0 or more' if zero else 'above 0'}, not {value!r}.")


def one_of(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def known(name: Any, names: Collection[str], what: str = "parameter") -> None:
    if name not in names:
        raise InputError(f"There is no {what} {name!r}.{hint(name, names)} Valid names: {', '.join(sorted(names))}.")


def hint(name: Any, names: Collection[str]) -> str:
    return "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(str(name), names, n=1))


def memory() -> float:
    """The bytes that annovec may use: the gigabytes in ANNOVEC_MEMORY, or else all that the machine has."""
    if not (given := os.environ.get("ANNOVEC_MEMORY")):
        return psutil.virtual_memory().total
    if not re.fullmatch(r"\d*\.?\d+", given) or not float(given):
        raise InputError(f"ANNOVEC_MEMORY must be a number of gigabytes above 0, such as 0.8 or 16, not {given!r}.")
    return float(given) * 1e9


def fits_in_memory(what: str, size: float, remedy: str) -> None:
    if size > (total := memory()):
        where = "in ANNOVEC_MEMORY" if os.environ.get("ANNOVEC_MEMORY") else "here"
        raise InputError(
            f"{what} would need {size / 1e9:,.1f} GB of memory, of {total / 1e9:,.1f} GB {where}. {remedy}"
        )
