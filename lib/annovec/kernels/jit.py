"""The decorator for every kernel: compiled without the GIL, and cached under a key that covers what it calls."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from annovec.runtime.fingerprint import code_digest

# All fast-math flags except "nnan" and "ninf", so that a diverging model still produces NaN or infinity.
_FLAGS = {"contract", "reassoc", "nsz", "arcp", "afn"}
_CONFIG: Any = numba.config


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function`, with a cache folder for each code version: Numba misses edits to callees in other files."""
    usual = _CONFIG.CACHE_DIR
    root = Path(usual) if usual else Path(__file__).with_name("__pycache__")
    _CONFIG.CACHE_DIR = str(root / code_digest(function.__module__))
    try:
        return numba.njit(function, cache=True, nogil=True, fastmath=_FLAGS, error_model="numpy")
    finally:
        _CONFIG.CACHE_DIR = usual
