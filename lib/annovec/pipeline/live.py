"""Watch a live kernel, and tell the reader when a cell would show a stale answer or a variable does nothing."""

import ast
import contextlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from annovec.pipeline import notebooks, session
from annovec.pipeline.parameters import Parameters
from annovec.report.output import warn
from annovec.runtime import checks
from annovec.runtime.errors import InputError, Interrupted


class Watch:
    def __init__(self, shell: Any, parameters: Parameters, on_change: Callable[[], None]) -> None:
        self.parameters, self.on_change = parameters, on_change
        self.made: dict[str, dict[str, tuple[str, int, str]]] = {}
        """For each variable, the parameters behind it: the value then, and the number and source of the cell."""
        self.read: set[str] = set()
        self.cells = 0
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)
        if session.current.mode == "by hand":
            shell.set_custom_exc((KeyboardInterrupt,), _interrupted)
        self._warn_of_unused(parameters.names)

    def before(self, info: Any) -> None:
        stale, written = {}, set[str]()
        for statement in notebooks.statements(info.raw_cell):
            for variable in _inputs(statement) - written:
                for name, (value, number, source) in self.made.get(variable, {}).items():
                    if value != repr(self.parameters.values[name]):
                        stale[name] = number, source
            written |= statement.writes
        if stale:
            warn(
                f"This cell still uses the old value of {' and '.join(stale)}. To use the new one, rerun the cell "
                f"that starts with {notebooks.opening(min(stale.values())[1])}, and those between it and this one."
            )

    def after(self, result: Any) -> None:
        source, parameters = result.info.raw_cell, self.parameters
        statements, self.cells = notebooks.statements(source), self.cells + 1
        try:
            parameters.update(set().union(*(statement.writes for statement in statements)))
            self.on_change()
        except InputError as error:
            warn(f"{error} The change is not in force.")
        for statement in statements if result.success else ():
            borrows = any(getattr(node, "attr", "") in ("take", "rerun") for node in ast.walk(statement.node))
            direct = statement.reads.union(parameters.lent if borrows else ()).intersection(parameters.names)
            behind = {
                name: (repr(parameters.values[name]), self.cells, source) for name in direct & set(parameters.values)
            }
            for variable in _inputs(statement):
                behind |= self.made.get(variable, {})
            self.made |= dict.fromkeys(statement.writes - set(parameters.names), behind)
            self.read |= statement.reads
        constants = (ast.Constant, ast.List, ast.Dict, ast.UnaryOp)
        self._warn_of_unused([name for name, node in notebooks.assignments(source) if isinstance(node, constants)])

    def _warn_of_unused(self, names: Collection[str]) -> None:
        built_in = {"profile", "scheduler", *self.parameters.defaults} & set(self.parameters.names)
        if unused := {name for name in names if name.islower()} - self.read - built_in:
            own = session.current.notebook
            for path in [own] if own else {*notebooks.NOTEBOOKS.glob("*.ipynb"), *Path().glob("*.ipynb")}:
                with contextlib.suppress(InputError):
                    if ("profile" in notebooks.parameters_of(path)) == bool(self.parameters.defaults):
                        unused -= notebooks.names_read(path)
        for name in sorted(unused):
            warn(unused_message(name, set(self.parameters.names) - unused))


def _inputs(statement: notebooks.Statement) -> set[str]:
    """What a statement reads, but for the names that its own `for` or `:=` sets first."""
    targets = [node.target for node in ast.walk(statement.node) if isinstance(node, ast.For | ast.NamedExpr)]
    return statement.reads - {getattr(part, "id", "") for target in targets for part in ast.walk(target)}


def _interrupted(shell: Any, kind: type, error: BaseException, trace: Any, tb_offset: Any = None) -> None:
    if not isinstance(error, Interrupted):
        error = Interrupted("Interrupted. Every finished step is kept, as is any text that was parsed.")
    shell.showtraceback((Interrupted, error, trace))


def unused_message(name: str, parameters: Collection[str]) -> str:
    return (
        f"Nothing uses {name}: it is not a parameter, and no cell reads it.{checks.hint(name, parameters)} "
        "To change a model's setting, edit it where the model's settings stand, and rerun the cells from there."
    )
