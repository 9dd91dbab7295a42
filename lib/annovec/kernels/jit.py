"""The decorator for every kernel: compiled without the GIL, and cached under a key that covers what it calls."""

import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
from numba.core.registry import CPUDispatcher

from annovec.runtime.fingerprint import code_digest

# All fast-math flags except "nnan" and "ninf", so that a diverging model still produces NaN or infinity.
_FLAGS = {"contract", "reassoc", "nsz", "arcp", "afn"}
_CONFIG: Any = numba.config


class _Kernel(CPUDispatcher):
    """Holds back Ctrl-C until the call is over.

    Numba runs Python code to return an array and does not check it for errors. A KeyboardInterrupt raised there
    becomes a SystemError, or leaves a null pointer in the result.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
            return super().__call__(*args, **kwargs)
        presses: list[Any] = []
        handler: Any = signal.signal(signal.SIGINT, lambda *press: presses.append(press))
        try:
            return super().__call__(*args, **kwargs)
        finally:
            signal.signal(signal.SIGINT, handler)
            if presses:
                handler(*presses[0])


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` when it is first called with each set of types."""
    compiled = _compile(partial(numba.njit, nogil=True), function)
    compiled.__class__ = _Kernel
    return compiled


def callback(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function at once, for C code to call at its `.address`."""
    return partial(_compile, partial(numba.cfunc, signature))


def _compile(decorator: Callable[..., Any], function: Callable[..., Any]) -> Any:
    """Each version of the code has its own cache folder, as Numba misses edits to callees in other files."""
    usual = _CONFIG.CACHE_DIR
    _CONFIG.CACHE_DIR = folder = _cache_folder(usual, code_digest(function.__module__))
    try:
        return decorator(cache=bool(folder), fastmath=_FLAGS, error_model="numpy")(function)
    finally:
        _CONFIG.CACHE_DIR = usual


@cache
def _cache_folder(chosen: str, version: str) -> str:
    """The first folder that can be written, or "". Left to itself, Numba would fall back on one without the version."""
    for root in (chosen, Path(__file__).with_name("__pycache__"), os.path.expanduser("~/.cache/annovec/kernels")):
        with suppress(OSError):
            if root:
                (folder := Path(root, version)).mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
                return str(folder)
    return ""
