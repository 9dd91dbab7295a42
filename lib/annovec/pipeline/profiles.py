"""Profiles: YAML files of parameters, each of which extends another."""

import re
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from annovec.io.files import PROJECT, expanded
from annovec.runtime import checks
from annovec.runtime.errors import InputError

PROFILES = PROJECT / "notebooks" / "profiles"


class _Loader(yaml.SafeLoader):
    """PyYAML follows YAML 1.1, in which `1e-4` is a string."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


def parsed(text: str | bytes) -> Any:
    return yaml.load(text, _Loader)


_parsed = cache(parsed)


def defaults() -> dict[str, Any]:
    """Every parameter that a profile may set, with the value that the notebooks' parameter cells show."""
    return _read(PROFILES / "defaults.yml")


def load_profile(profile: str, seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The value of every parameter under a named profile or a file."""
    if not isinstance(profile, str):
        raise InputError(f"The parameter profile must be a name or a path, not {profile!r}.")
    named = {path.stem: path for path in PROFILES.glob("*.yml") if path.stem != "defaults"}
    path = named.get(profile) or expanded(profile).resolve()
    if not path.is_file() or path in seen:
        cause = (
            "extends itself" if path in seen else f"is neither the file {path} nor one of: {', '.join(sorted(named))}"
        )
        raise InputError(f"The profile {profile!r} {cause}.")
    settings = _read(path)
    extends = str(settings.pop("extends", "quick"))
    base = defaults() if path == named["quick"] else load_profile(extends, (*seen, path))
    check_values(settings, defaults())
    return merge(base, settings)


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = _parsed(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold lines such as `seeds: [0, 1]`.")
    return deepcopy(settings)


def merge(*layers: dict[str, Any]) -> dict[str, Any]:
    """Later layers win. A mapping changes only the settings that it names."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            below = merged.get(name)
            merged[name] = (
                merge(below if isinstance(below, dict) else {}, value) if type(value) is dict else deepcopy(value)
            )
    return merged


def changes(values: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    """The part of `values` that differs from `base`."""
    found: dict[str, Any] = {}
    for name, value in values.items():
        if type(value) is dict and type(base.get(name)) is dict:
            found |= {name: inner} if (inner := changes(value, base[name])) else {}
        elif name not in base or repr(value) != repr(base[name]):
            found[name] = value
    return found


def check_values(values: dict[str, Any], examples: dict[str, Any]) -> None:
    """Each value must have its example's type. A list must not be empty or repeat itself."""
    for name, value in values.items():
        checks.known(name, examples)
        if not _is_like(value, example := examples[name]):
            inner = f"[{type(example[0]).__name__}]" if isinstance(example, list) and example else ""
            raise InputError(f"The parameter {name} must be {type(example).__name__}{inner}, not {value!r}.")
        if example and isinstance(example, list) and not 0 < len(value) == len(set(map(str, value))):
            raise InputError(f"The parameter {name} must list at least one value, and none twice.")


def _is_like(value: Any, example: Any) -> bool:
    if isinstance(example, list):
        return isinstance(value, list) and all(_is_like(item, next(iter(example), None)) for item in value)
    if isinstance(example, dict):
        inner = example and all(isinstance(item, dict) for item in example.values())
        return isinstance(value, dict) and not (inner and any(not isinstance(item, dict) for item in value.values()))
    kinds = {float: (int, float), str: (str, Path)}.get(type(example), type(example))
    return example is None or (isinstance(value, kinds) and isinstance(value, bool) == isinstance(example, bool))
