"""A notebook's parameters: its own variables, kept in step with the profile and with what the reader changes."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from annovec.pipeline import notebooks, profiles
from annovec.pipeline.profiles import changes, merge
from annovec.runtime import checks
from annovec.runtime.errors import InputError

_PLAIN = (type(None), bool, int, float, str, list, tuple, dict, Path)
_INJECTED = "# Parameters\n"
"""How papermill begins the cell that it injects."""


class Parameters:
    """From weakest to strongest: the profile, edits in a notebook that this one takes from, edits in this notebook's
    parameter cell, and values that are `given` from outside or assigned in a later cell. None keeps the weaker value.
    """

    def __init__(self, namespace: dict[str, Any], given: dict[str, Any]) -> None:
        self.namespace = namespace
        hidden = ("_", "In", "Out")
        self.names = [n for n, value in namespace.items() if not n.startswith(hidden) and isinstance(value, _PLAIN)]
        self.defaults = profiles.defaults() if "profile" in self.names else {}
        injected = _injected(namespace)
        self.given = {name: value for name, value in given.items() if name in self.names or name in self.defaults}
        self.given |= {name: namespace[name] for name in injected}
        self.inherited: dict[str, Any] = {}
        self.lent: set[str] = set()
        """Those that another notebook has received from this one."""
        self.values: dict[str, Any] = {}
        self.edits = changes(self._read(set(self.names) - injected), self.defaults)
        self.resolve(self.names)

    def _read(self, names: Collection[str]) -> dict[str, Any]:
        return {n: self.namespace[n] for n in self.names if n in names and isinstance(self.namespace.get(n), _PLAIN)}

    def resolve(self, assigned: Collection[str] = ()) -> None:
        """Work out every value, and put it into the notebook's variable."""
        layers = [self.inherited, self.edits, self.given]
        own = merge(*({n: v for n, v in one.items() if v is not None or n not in self.defaults} for one in layers))
        self.profile = profiles.load_profile(own.get("profile", "quick")) if self.defaults else {}
        profiles.check_values({name: value for name, value in own.items() if name in self.defaults}, self.defaults)
        values = merge(self.profile, own)
        for name, listed in self.defaults.items():
            if isinstance(listed, dict) and all(isinstance(item, dict) for item in listed.values()):
                for entry in values[name]:
                    checks.known(
                        entry, merge(listed, *(one.get(name) or {} for one in layers[:2])), f"entry of {name} named"
                    )
        changed, self.values = changes(values, self.values), values
        self.namespace |= merge(
            {
                name: self.values[name]
                for name in self.values
                if name in self.names and (name in assigned or name in changed)
            }
        )

    def update(self, assigned: Collection[str]) -> None:
        """Take in what a cell has just done to the variables. A wrong value is an error, and the old one comes back."""
        before = self.edits, self.given
        if "profile" in assigned and len(set(assigned) & set(self.names)) > 1:  # The parameter cell has run again.
            self.names += [n for n in assigned if n not in self.names and isinstance(self.namespace.get(n), _PLAIN)]
            found = self._read(assigned)
            self.edits, self.given = changes(found, self.defaults), {}
        else:  # A cell may reuse a parameter's name for something else, such as a graph. That is left alone.
            plain = {name: value for name, value in self._read(self.names).items() if _is_plain(value)}
            if not (found := changes(plain, self.values)):
                return
            self.given = merge(self.given, found)
        try:
            self.resolve(found)
        except InputError:
            self.edits, self.given = before
            self.resolve(found)
            raise

    def inherit(self, other: "Parameters") -> None:
        """Follow the edits of a notebook that this one takes from, so that both name the values that are used."""
        edits = merge(other.inherited, other.edits)
        self.inherited = {name: value for name, value in edits.items() if name in self.defaults}
        self.resolve()

    @property
    def shared(self) -> dict[str, Any]:
        """What a notebook that this one runs receives: the profile, and every change to it."""
        own = merge(self.edits, {name: value for name, value in self.given.items() if value is not None})
        return {name: value for name, value in own.items() if name in self.defaults or name == "profile"}

    def differences(self) -> list[str]:
        """Each value that is not the profile's, such as "models.rW2V.window = 2"."""
        return list(_leaves(changes({name: self.values[name] for name in self.profile}, self.profile)))


def _injected(namespace: dict[str, Any]) -> set[str]:
    """The names that papermill has set. It only warns of a misspelt one, so that is refused here."""
    names: dict[bool, set[str]] = {True: set(), False: set()}
    for source in namespace.get("In", []):
        names[source.startswith(_INJECTED)].update(*(one.writes for one in notebooks.statements(source)))
    for name in names[True]:
        checks.known(name, {one for one in names[False] if isinstance(namespace.get(one), _PLAIN)})
    return names[True]


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return isinstance(value, _PLAIN)


def _leaves(values: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in values.items():
        yield from (
            _leaves(value, f"{prefix}{name}.") if type(value) is dict else [f"{prefix}{name} = {shareable(value)!r}"]
        )


def shareable(value: Any) -> Any:
    """A value as JSON can hold it. A report is for sharing, so a path keeps only its last part."""
    if isinstance(value, dict):
        return {str(name): shareable(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [shareable(item) for item in value]
    if isinstance(value, Path) or (isinstance(value, str) and (value.startswith(("/", "~")) or os.path.exists(value))):
        return Path(value).name or str(value)
    return value if isinstance(value, _PLAIN) else f"<{type(value).__name__}>"
