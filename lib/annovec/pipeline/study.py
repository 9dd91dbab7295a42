"""A study: what a notebook calls to train, to keep results, and to take values from other notebooks."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from IPython import get_ipython

from annovec.datasets import benchmarks
from annovec.evaluate.comparisons import Scores
from annovec.io.streams import format_of
from annovec.pipeline import notebooks, results, session
from annovec.pipeline.fitting import Fitted, spelt_out
from annovec.pipeline.inputs import CorpusStep, count, need_file
from annovec.pipeline.live import Watch
from annovec.pipeline.parameters import Parameters
from annovec.pipeline.steps import Step, freeze, values
from annovec.report.output import Report, reports_folder, say
from annovec.runtime.errors import InputError, MissingRunError
from annovec.runtime.parallel import use_cluster
from annovec.vectors.embeddings import Embeddings

Grid = Mapping[Any, list[Step]]
"""Steps by name and seed."""


class Call(NamedTuple):
    """How one notebook is run from another: which are running, with what values, and with which models changed."""

    paths: tuple[Path, ...]
    given: dict[str, Any]
    named: dict[str, Path]
    claims: dict[str, Any]
    adjust: Callable[[Any], Any] | None = None


class Study:
    """`Study(globals())` reads the notebook's parameters, and gives those that are not changed the profile's values."""

    corpus = CorpusStep
    count = staticmethod(count)

    def __init__(self, namespace: dict[str, Any], report: str | None = None) -> None:
        now, shell = session.current, get_ipython()
        own = Call((now.notebook,) if now.notebook else (), now.given, now.named, now.claims)
        self._call: Call = namespace.get("_call", own)
        self._beside = self._call.paths[-1].parent if self._call.paths else Path.cwd()
        self._report_name = report
        earlier = namespace.get("_study")
        self.parameters: Parameters = earlier.parameters if earlier else Parameters(namespace, self._call.given)
        self.report = Report(lambda: self.folder, self._call.claims)
        namespace["_study"] = self
        sys.path += [str(folder) for folder in (self._beside, notebooks.NOTEBOOKS) if str(folder) not in sys.path]
        now.files = results.remembered_files(self._results) | now.files
        self._scheduler: str | None = ""
        self._connect()
        if shell and shell.user_ns is namespace and not earlier:
            Watch(shell, self.parameters, self._connect)
        if differences := self.parameters.differences():
            say(f"Changed from the {self.name} profile: {'; '.join(differences)}.")

    def _connect(self) -> None:
        address, now = self.parameters.values.get("scheduler"), session.current
        if address != self._scheduler and not now.rehearsal and now.mode != "redraw":
            use_cluster(address)
            self._scheduler = address

    @property
    def name(self) -> str:
        """The name of the report: the one given, or else the profile's, or else the notebook's."""
        notebook = self._call.paths[0] if self._call.paths else "notebook"
        return self._report_name or Path(self.parameters.values.get("profile") or notebook).stem

    @property
    def folder(self) -> Path:
        """Where tables and figures go. A notebook that is run by hand never writes over a finished report."""
        report = reports_folder() / self.name
        by_hand = "JPY_SESSION_NAME" in os.environ or (report / "record.json").exists()
        return Path(os.environ.get("ANNOVEC_OUT") or (reports_folder() / "lab" / self.name if by_hand else report))

    @property
    def _results(self) -> Path:
        return (session.current.folder or reports_folder() / self.name) / "results"

    def fit(self, model: Any, data: Any, seeds: Iterable[int] = (0,), threads: int = 1) -> Fitted:
        """Declare a model's runs. Nothing is trained until something asks for their scores or their vectors."""
        runs = Fitted(self._call.adjust(model) if self._call.adjust else model, data, seeds, threads)
        session.current.models[spelt_out(runs.model)] = None
        return runs

    def vectors(self, source: str | Path | Embeddings) -> Fitted:
        """Vectors from elsewhere, as a model with one run. A file is annovec's .parquet, or word2vec's text or .bin."""
        if isinstance(source, Embeddings):
            return Fitted(None, Step(copy, source), [0])
        path = need_file(source, "a file of vectors", self._beside)
        if path.suffix.lower() == ".parquet":
            return Fitted(None, Step(Embeddings.load, path), [0])
        return Fitted(None, Step(Embeddings.from_word2vec, path, binary=format_of(path) == ".bin"), [0])

    def measure(self, models: Grid, function: Callable[..., Any], *arguments: Any) -> dict[Any, list[Step]]:
        """Declare `function(vectors, *arguments)` for every run of every model. Pass the grid to `results`."""
        if wrong := [name for name, runs in models.items() if not isinstance(runs, list)]:
            raise InputError(f"{wrong[0]!r} has no runs. Make it with study.fit(model, data) or study.vectors(…).")
        grid = {name: [Step(function, run, *arguments) for run in runs] for name, runs in models.items()}
        return self._plan(grid)

    def score(self, models: Grid, kind: type[Scores], sets: Iterable[Any] | Mapping[str, Any]) -> Any:
        """Every model on every test set. A set is a built-in name or a file, and a mapping may hold DataFrames."""
        tables: dict[Any, Step] = {}
        for name, given in sets.items() if isinstance(sets, Mapping) else ((None, one) for one in sets):
            built_in = next(
                (one for one in kind.names if isinstance(given, str) and one.lower() == given.lower()), None
            )
            if isinstance(given, str | Path) and not built_in:
                given = need_file(given, f"a file, or a test set among {', '.join(kind.names)}", self._beside)
            if (name := name or built_in or getattr(given, "stem", None)) in (None, "average", *tables):
                raise InputError('Each test set needs a name of its own. Give a mapping such as {"mine": "a.csv"}.')
            tables[name] = Step(kind.read, built_in or given).but(origin=built_in and benchmarks.origin(built_in))
        grid, truth = self.measure(models, kind.measure, tables), Step(kind.truth, tables)
        return kind(lambda: (self.results(grid), self.result(truth)), lambda calls: values(Step(*one) for one in calls))

    def _plan(self, grid: Any) -> Any:
        if session.current.rehearsal:
            session.current.planned += [step for steps in grid.values() for step in steps]
        return grid

    def results(self, grid: Grid) -> dict[Any, list[Any]]:
        """The values of a grid, which the report stores. Whatever a page shows must come through here."""
        if session.current.rehearsal:
            self._plan(grid)
            raise MissingRunError("A rehearsal computes nothing.")
        jobs = iter(freeze(step for steps in grid.values() for step in steps))
        reused = len(session.current.runs.get("reused", ()))
        found = results.gather({name: [next(jobs) for _ in steps] for name, steps in grid.items()}, self._results)
        if session.current.mode == "by hand" and len(session.current.runs.get("reused", ())) > reused:
            say(f"Runs with these very settings, data and code were read from reports/{self.name}/results/.")
        return found

    def result(self, step: Step) -> Any:
        return self.results({step.name: [step]})[step.name][0]

    def seconds(self, steps: Iterable[Step]) -> list[float]:
        """The processor time that each step's training took. Ask for a result of it first."""
        known = session.current.seconds
        return [sum(known.get(run.key.recipe, float("nan")) for run in job.runs) for job in freeze(steps)]

    def take(self, notebook: str, *names: str) -> Any:
        """Variables of another notebook, which is run as it is saved, down to the last cell that sets one of them."""

        def needed(cells: list[Any]) -> list[Any]:
            writes = [set().union(*(one.writes for one in notebooks.statements(cell.source))) for cell in cells]
            if lacking := set(names).difference(*writes):
                raise InputError(f"No cell of {notebook} sets {', '.join(sorted(lacking))}. Is it saved?")
            return cells[: 1 + max(at for at, written in enumerate(writes) if written & set(names))]

        namespace = self._run(notebook, self._call._replace(given={}, claims={}), needed)
        if not all(name in namespace for name in names):
            raise MissingRunError(f"{notebook} lacks the runs that it needs for {', '.join(names)}.")
        if other := namespace.get("_study"):
            self.parameters.inherit(other.parameters)
        return namespace[names[0]] if len(names) == 1 else tuple(namespace[name] for name in names)

    def rerun(
        self, notebook: str, skip: Collection[str] = (), adjust: Callable[[Any], Any] | None = None, **parameters: Any
    ) -> SimpleNamespace:
        """All variables of another notebook, with its `claims`. Cells with a tag in `skip` are left out.

        `adjust` changes every model that the notebook fits. A page that came from a user's file is run from that file.
        """
        named = session.current.earlier.get(notebook, {}) | self._call.named
        call = Call(self._call.paths, parameters, named, {}, adjust)
        namespace = self._run(notebook, call, lambda cells: [c for c in cells if not set(skip) & c.tags])
        return SimpleNamespace(**namespace | {"claims": call.claims})

    def _run(self, notebook: str, call: Call, keep: Callable[[list[Any]], list[Any]]) -> dict[str, Any]:
        path = notebooks.locate(notebook, self._beside, call.named)
        if path in call.paths[1:]:
            raise InputError(f"{path.name} takes from itself, by way of {call.paths[-1].name}.")
        given = self._call.given | self.parameters.shared | call.given
        namespace = {"__name__": "__main__", "_call": call._replace(paths=(*call.paths, path), given=given)}
        self.parameters.lent |= {"profile", *notebooks.parameters_of(path)}
        notebooks.run_quietly(path, keep(notebooks.cells(path)), namespace)
        return namespace

    def pages(self, claiming: bool = False) -> dict[str, str]:
        """The titles of the report's pages by name, or of those that make claims."""
        now, titles = session.current, {}
        listed = [Path(name).name.removesuffix(".ipynb") for name in self.parameters.values["notebooks"]]
        for name in dict.fromkeys([*listed, *now.earlier]):
            path = notebooks.locate(name, self._beside, now.earlier.get(name, {}) | now.named)
            if not claiming or any(".claim(" in cell.source for cell in notebooks.cells(path)):
                titles[name] = notebooks.title(path)
        return titles
