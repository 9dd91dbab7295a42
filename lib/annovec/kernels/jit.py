"""The decorator for every kernel: compiled without the GIL, and cached under a key that covers what it calls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numba

from annovec.runtime.fingerprint import code_digest

# All fast-math flags except "nnan" and "ninf", so that a diverging model still produces NaN or infinity.
_FLAGS = {"contract", "reassoc", "nsz", "arcp", "afn"}
_CONFIG: Any = numba.config


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` when it is first called with each set of types."""
    return _compile(partial(numba.njit, nogil=True), function)


def callback(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function at once, for C code to call at its `.address`."""
    return partial(_compile, partial(numba.cfunc, signature))


def _compile(decorator: Callable[..., Any], function: Callable[..., Any]) -> Any:
    """Each version of the code has its own cache folder, as Numba misses edits to callees in other files."""
    usual = _CONFIG.CACHE_DIR
    root = Path(usual) if usual else Path(__file__).with_name("__pycache__")
    _CONFIG.CACHE_DIR = str(root / code_digest(function.__module__))
    try:
        return decorator(cache=True, fastmath=_FLAGS, error_model="numpy")(function)
    finally:
        _CONFIG.CACHE_DIR = usual
