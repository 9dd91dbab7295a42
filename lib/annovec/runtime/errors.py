"""The errors that a user can put right. The command line and Jupyter show their message without a traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


class InputError(ValueError):
    """A file, an argument or a setting is wrong. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class OptionError(InputError):
    """Its second sentence names an option as a further remedy."""

    def __str__(self) -> str:
        return " ".join(self.args)


@contextmanager
def without_options() -> Iterator[None]:
    """For a call that takes no options, so that its errors name only the remedies that work."""
    try:
        yield
    except OptionError as error:
        raise InputError(error.args[0]) from None


class UnknownNameError(InputError, KeyError):
    """A word or a name was looked up, and is not there. `hint` is called only if the message is read."""

    def __init__(self, message: str, hint: Callable[[], str] = str) -> None:
        super().__init__(message)
        self._hint = cache(hint)

    def __str__(self) -> str:
        return f"{self.args[0]}{self._hint()}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self),)


class DivergenceError(InputError):
    """A model's vectors grew without bound during training."""


class DamagedCorpusError(InputError):
    """A file of a stored corpus cannot be read."""


class MissingRunError(InputError):
    """A step would have to be trained, and this command trains nothing."""


class Interrupted(KeyboardInterrupt):
    """An interrupt, with a message that says what was kept."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
