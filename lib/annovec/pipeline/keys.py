"""The key of a step: its settings, its inputs and its code, whether that code is in the library or in a cell."""

import dis
import hashlib
import importlib
import importlib.metadata
import io
import os
import pickle
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from annovec.datasets.benchmarks import OUR_SETS, SOURCES
from annovec.datasets.sources import pinned
from annovec.io.files import data_home
from annovec.io.hashing import digest, file_digest, folder_digest
from annovec.pipeline import session
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus, content_key

_LIBRARIES = ("numpy", "numba", "scipy", "pandas", "pyarrow", "scikit-learn", "spacy", "en_core_web_sm")
_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_FILE_NAME = re.compile(r"[^\0\n]{1,1000}\.[A-Za-z]\w{1,7}")
_PLAIN = {type(None), bool, int, float, bytes, list, tuple, dict}
_CODE = (FunctionType, type, ModuleType)


class Key(NamedTuple):
    recipe: str
    """The settings, the seed and the checksums of the data. It is the same on every machine."""
    code: str
    local: str
    """Both, with the versions of the libraries. It names the step in this machine's cache."""


class Describer:
    """Makes the key of one step.

    `key_of` gives the key of any other step that it meets, and None for other values. `library` is `code_of`.
    """

    def __init__(self, key_of: Callable[[Any], Key | None], library: Callable[..., dict[str, str]]) -> None:
        self.modules: set[str] = set()
        """The modules of annovec that the step names."""
        self.own: set[str] = set()
        """The user's modules that it names."""
        self.files: dict[Path, str | None] = {}
        self._key_of, self._library = key_of, library
        self._code: list[str] = []
        self._versions: list[str] = []
        self._seen: dict[int, tuple[int, Any]] = {}

    def key(self, *values: Any) -> Key:
        try:
            recipe = self._digest(values)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise InputError(f"A step can only use values that can be copied to another process ({error}).") from error
        library = self._library(*sorted(self.modules))
        code = digest(self._code, library)
        test_sets = [folder_digest(OUR_SETS), pinned(*SOURCES)] if "annovec.datasets.benchmarks" in library else None
        return Key(recipe, code, digest(recipe, code, _versions(), self._versions, test_sets))

    def _digest(self, value: Any) -> str:
        stream = io.BytesIO()
        pickler = type("Pickler", (pickle.Pickler,), {"persistent_id": staticmethod(self._stand_in)})(stream, 4)
        pickler.fast = True  # Equal values give equal bytes, whether or not they are the same object.
        pickler.dump(value)
        return hashlib.sha256(stream.getbuffer()).hexdigest()[:24]

    def _stand_in(self, value: Any) -> Any:
        """What to hash in place of `value`, or None to hash it as pickle writes it."""
        if type(value) in _PLAIN:
            return None
        if isinstance(value, str):
            return ("file", Path(value)) if _FILE_NAME.fullmatch(value) and os.path.isfile(value) else None
        if isinstance(value, Path):
            return "path", self.files.setdefault(value.absolute(), content_of(value))
        if key := self._key_of(value):
            self._code.append(key.code)
            self._versions.append(key.local)
            return "step", key.recipe
        if isinstance(value, np.ndarray):
            return "array", value.tolist() if value.dtype == object else joblib.hash(np.ascontiguousarray(value))
        if isinstance(value, np.ufunc):
            return "ufunc", value.__name__
        if isinstance(value, pd.DataFrame | pd.Series):
            table = pd.DataFrame(value)
            return value.ndim, list(table), list(table.index), [cells.tolist() for _, cells in table.items()]
        if isinstance(value, set | frozenset):
            return "set", sorted(map(self._digest, value))
        if isinstance(value, Corpus):
            return Corpus, content_key(value)
        if isinstance(value, property | cached_property | staticmethod | classmethod):
            return "member", [getattr(value, name, None) for name in ("fget", "func", "__func__")]
        if callable(value) and not isinstance(value, _CODE) and hasattr(value, "__wrapped__"):
            return "wrapper", value.__wrapped__
        if is_dataclass(value) and not isinstance(value, type):
            return type(value), {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, _CODE) and (name := self._installed(value)):
            return name
        if id(value) in self._seen:  # A function may call itself, and an object may hold itself.
            return "again", self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            members = vars(value).items()
            kept = {name: one for name, one in members if isinstance(one, FunctionType) or not _is_internal(name)}
            self._code.append(self._digest((value.__bases__, kept)))
            return "class", value.__qualname__
        return ("module", value.__name__) if isinstance(value, ModuleType) else None

    def _installed(self, value: Any) -> Any:
        """The stand-in for code of annovec or of an installed package, or None for the user's own code."""
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or "__main__"
        package, name = module.partition(".")[0], getattr(value, "__qualname__", module)
        held = _closure(value) if package == "annovec" else []
        if package == "annovec":
            self.modules.add(module)
        elif package in sys.builtin_module_names or _file(module).startswith(_INSTALLED) and module != "__main__":
            self._versions.append(str(getattr(sys.modules.get(package), "__version__", "")))
        else:
            self.own.add(module)
            return None
        return package, name, held

    def _function(self, function: FunctionType) -> Any:
        """The values that a function reads are settings. Its instructions, and what it calls, are code."""
        steps = list(instructions(function.__code__))
        names = dict.fromkeys(value for operation, value in steps if operation in ("LOAD_GLOBAL", "LOAD_NAME"))
        read = {name: function.__globals__[name] for name in names if name in function.__globals__}
        called = [value for value in read.values() if isinstance(value, _CODE)]
        called += [importlib.import_module(value) for operation, value in steps if operation == "IMPORT_NAME"]
        attributes = dict.fromkeys(value for operation, value in steps if re.search("ATTR|METHOD|_FROM$", operation))
        for module in called:  # The list grows, so that av.evaluate.similarity is followed to its end.
            if isinstance(module, ModuleType) and (module.__name__.startswith("annovec") or _is_own(module)):
                found = [getattr(module, name) for name in attributes if hasattr(module, name)]
                called += [value for value in found if not any(value is other for other in called)]
        self._code.append(code := self._digest((steps, called)))
        settings = {name: value for name, value in read.items() if not isinstance(value, _CODE)}
        name = code if function.__name__ == "<lambda>" else function.__qualname__
        return name, function.__defaults__, function.__kwdefaults__, _closure(function), settings


def instructions(code: CodeType) -> Iterator[tuple[str, Any]]:
    """A function's instructions and those of the functions inside it, without docstrings and line numbers."""
    yield "ARGUMENTS", code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    listed = [one for one in dis.get_instructions(code) if one.opname not in ("NOP", "EXTENDED_ARG")]
    offsets = [one.offset for one in listed]
    for one in listed:
        if isinstance(one.argval, CodeType):
            yield from instructions(one.argval)
        elif one.opcode in dis.hasjrel:
            yield one.opname, int(np.searchsorted(offsets, one.argval))
        elif one.opname == "KW_NAMES":
            yield one.opname, code.co_consts[one.arg or 0]
        else:
            yield (
                one.opname,
                one.argval if type(one.argval) in _PLAIN or one.opcode in dis.hasconst else str(one.argval),
            )


def _closure(function: Any) -> list[Any]:
    return [cell.cell_contents for cell in getattr(function, "__closure__", None) or () if "empty" not in repr(cell)]


def _is_internal(name: str) -> bool:
    return name.startswith(("__", "_abc_")) or name in ("_make", "_field_defaults")


def _file(module: str) -> str:
    return getattr(sys.modules.get(module), "__file__", None) or ""


def _is_own(module: ModuleType) -> bool:
    return not (_file(module.__name__) or _INSTALLED[0]).startswith(_INSTALLED)


def content_of(path: Path) -> str | None:
    """The checksum of a file or a folder. A place for cached work counts by its name alone."""
    if path.is_relative_to(work := data_home() / "work"):
        return str(path.relative_to(work))
    now = session.current
    if not path.exists():
        return now.files.get(path.name) if now.mode == "redraw" else None
    content = folder_digest(path) if path.is_dir() else digest(path.suffix, file_digest(path))
    if not path.is_relative_to(OUR_SETS):
        now.files[path.name] = content
    return content


@cache
def _versions() -> list[str]:
    return [found.version for name in _LIBRARIES for found in importlib.metadata.distributions(name=name)]
