"""Notebook parameters: checked by name and by type before any work."""

import difflib
import types
import typing
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from annovec.runtime.errors import InputError

_IPYTHON = {"In", "Out", "exit", "quit", "get_ipython", "open"}


def check_name(name: str, known: Collection[str], what: str = "parameter") -> None:
    if name not in known:
        hint = "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(str(name), known, n=1))
        raise InputError(f"There is no {what} {name!r}.{hint} Valid names: {', '.join(sorted(known))}.")


def check_values(schema: type, values: dict[str, Any]) -> None:
    """Check names and values against the fields of a dataclass."""
    hints = typing.get_type_hints(schema)
    for name, value in values.items():
        check_name(name, hints)
        if not _is(value, hints[name]):
            wanted = hints[name].__name__ if isinstance(hints[name], type) else hints[name]
            raise InputError(f"The parameter {name} must be {wanted}, not {value!r}.".replace("typing.", ""))


def from_namespace(schema: type, namespace: dict[str, Any], also: Collection[str] = ()) -> dict[str, Any]:
    """The parameters among a notebook's variables. Call it before the notebook defines any others.

    On that first call any other plain variable must be a misspelt parameter, of which papermill would only warn.
    """
    known = [field.name for field in fields(schema)]
    if not namespace.get("_parameters_checked"):
        for name, value in list(namespace.items()):
            is_code = callable(value) or isinstance(value, types.ModuleType)
            if not (name.startswith("_") or name in _IPYTHON or is_code or name in known or name in also):
                del namespace[name]  # Or it would still be there once the spelling is mended.
                check_name(name, [*known, *also])
        namespace["_parameters_checked"] = True
    return {name: namespace[name] for name in known if name in namespace}


def _is(value: Any, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(_is(value, choice) for choice in arguments)
    if origin is list:
        return isinstance(value, list) and all(_is(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_is(item, arguments[1]) for item in value.values())
    if hint is Any:
        return True
    if isinstance(value, bool):
        return hint is bool
    return isinstance(value, int | float if hint is float else hint)
