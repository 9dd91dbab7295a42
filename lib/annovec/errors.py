"""The errors that a user can put right. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, an argument or a setting is wrong. The message names the cause and the remedy."""


class DivergenceError(InputError):
    """Training left the finite numbers."""
