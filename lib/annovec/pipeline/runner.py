"""`annovec run`: check the notebooks and their parameters, and then run them one by one."""

import contextlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import locket
import yaml

from annovec.datasets import sources
from annovec.io.files import claim_folder, expanded, read_json, scratch_in, write_text
from annovec.pipeline import notebooks, profiles, record, results, session
from annovec.pipeline.live import unused_message
from annovec.pipeline.processes import run_all
from annovec.pipeline.publish import publish
from annovec.pipeline.session import Session
from annovec.pipeline.steps import freeze
from annovec.pipeline.study import Call
from annovec.report.output import reports_folder
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.runtime.parallel import cores

_AS_TYPED = {"profile", "corpus", "aliases", "corrections", "pipeline", "folder", "scheduler", "encoding"}
_AS_TYPED |= {"focus", "text", "date", "id", "spans", "by"}
"""Parameters whose value is taken as typed, since YAML would misread a name such as `2016` or `a: b.csv`."""
_WORDS = dict.fromkeys(["null", "Null", "NULL", "None"]) | dict.fromkeys(["false", "False", "FALSE"], False)
_OWN_FILES = ".notebooks.json"


def run(names: list[str], profile: str | None, assignments: list[str], out: str | None, mode: str = "train") -> Path:
    """Run the notebooks, given by name or path, or else all of the profile's. Return the report's folder."""
    given = {"profile": profile} if profile else {}
    given |= dict(map(_assignment, assignments))
    listed = [notebooks.locate(name) for name in profiles.load_profile(given.get("profile") or "quick")["notebooks"]]
    paths = list(dict.fromkeys(map(notebooks.locate, names))) or listed
    if len(named := {path.stem: path for path in paths}) < len(paths):
        raise InputError("Two of these notebooks have the same name, and so would their pages. Rename one.")
    declared = {path: notebooks.parameters_of(path) for path in paths}
    for name in given:
        checks.known(name, {"profile"}.union(*declared.values()))
    injected = {path: _inject(path, declared[path], given) for path in paths}

    own = {path.stem: path for path in listed if path.parent != notebooks.NOTEBOOKS} | named
    plan = Session(mode, True, given=given, named=own, folder=expanded(out).resolve() if out else None)
    sources.used.clear()
    report = [_rehearse(path, injected[path], plan) for path in paths][0]
    needed, asked = sorted(sources.used), len(plan.planned)
    plan.folder = plan.folder or reports_folder() / report
    if mode == "redraw" and not any((plan.folder / "results").glob("*.npz")):
        raise InputError(f"There is nothing to redraw: {plan.folder / 'results'} holds no results. Run it first.")
    if mode == "redraw":
        plan.planned.clear()  # It computes no results, for any page.
    for path in listed if plan.planned else ():  # Other pages of the report will ask for results of the same runs.
        with contextlib.suppress(InputError):
            if path.stem not in named:
                _rehearse(path, {"profile": injected[paths[0]].get("profile", "quick")}, plan)
    with _using(plan):
        jobs = freeze(plan.planned)
    planned = list({job.key: job for job in jobs if job.runs and not job.step.trains}.values())
    stored = plan.folder / "results"
    if mode != "redraw" and not all(j.done or (mode == "resume" and results.holds(stored, j)) for j in jobs[:asked]):
        sources.fetch_all(needed)  # A host that fails should do so now, and not hours into the run.

    if [path.name for path in plan.folder.glob("*")] == ["results"] and any(plan.folder.glob("results/*.npz")):
        (plan.folder / ".annovec-report").touch()  # Stored results were copied here, to resume or to redraw.
    folder = claim_folder(plan.folder, "report")
    users = {name: file for name, file in own.items() if file.parent != notebooks.NOTEBOOKS}

    def make_page(path: Path) -> None:
        sys.stderr.write(f"Running {path.stem}\n")
        earlier = _own_files(folder)
        task = Session(mode, False, path, given, own, earlier, folder, before, planned)
        is_page = publish(task, injected[path], contents) or any(path.stem == page.stem for page in listed)
        after = {name: files for name, files in earlier.items() if name != path.stem}
        after |= {path.stem: users} if users and is_page else {}
        if after != earlier:
            write_text(folder / _OWN_FILES, json.dumps(after, default=str))

    with _alone_in(folder), scratch_in(Path(tempfile.gettempdir())) as before:
        before.mkdir(0o700)
        if (folder / "results").is_dir():
            shutil.copytree(folder / "results", before, dirs_exist_ok=True)
        titles = {name: entry["title"] for name, entry in record.read(folder).items()}
        titles |= {path.stem: notebooks.title(path) for path in paths}
        contents = {name: titles[name] for name in [*(path.stem for path in listed), *titles] if name in titles}
        # A redrawn page uses one core, and only a page from a user's file leaves anything that the next one reads.
        run_all(make_page, paths, min(cores(), 4) if mode == "redraw" and not users and not _own_files(folder) else 1)
    return folder


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Commands that write to one report take turns. The lock goes with its process, however that ends."""
    lock = locket.lock_file(folder / ".annovec-report", timeout=0)
    try:
        lock.acquire()
    except locket.LockError:
        sys.stderr.write(f"Waiting for another annovec run that is writing to {folder}\n")
        (lock := locket.lock_file(folder / ".annovec-report")).acquire()
    try:
        yield
    finally:
        lock.release()


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Write a parameter as NAME=VALUE, not {text!r}.")
    if value in _WORDS:
        return name, _WORDS[value]
    try:
        return name, value if name in _AS_TYPED else profiles.parsed(value)
    except yaml.YAMLError:
        raise InputError(f"The value of {name} is not valid YAML: {value!r}.") from None


def _inject(path: Path, declared: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The given values that this notebook takes. A mapping adds to the edits in its parameter cell."""
    values = {name: value for name, value in given.items() if name in declared}
    if "Study" not in (read := notebooks.names_read(path)):
        return values
    defaults = profiles.defaults() if "profile" in declared else {}
    for name in (unused := declared.keys() - read - defaults.keys() - {"profile", "scheduler"}):
        raise InputError(f"{path.name}: {unused_message(name, declared.keys() - unused)}")
    flags = {name: value for name, value in values.items() if isinstance(declared[name], bool) and value is not None}
    profiles.check_values(flags, declared | defaults)
    return profiles.merge(profiles.changes({name: declared[name] for name in values}, defaults), values)


def _rehearse(path: Path, injected: dict[str, Any], plan: Session) -> str:
    """Run the cells without computing anything, which checks their settings. Return the name of the report.

    A notebook without a profile does its work in its cells, so it is rehearsed only down to the cell tagged "check".
    """
    cells, values = notebooks.cells(path), notebooks.parameters_of(path) | injected
    whole = "profile" in values and "Study" in notebooks.names_read(path)
    stop = len(cells) if whole else max((at + 1 for at, c in enumerate(cells) if "check" in c.tags), default=0)
    namespace: dict[str, Any] = {"__name__": "__main__", "_call": Call((path,), plan.given | injected, plan.named, {})}
    with _using(replace(plan, notebook=path)):
        notebooks.run_quietly(path, cells[:stop], namespace, injected)
    return namespace["_study"].name if "_study" in namespace else Path(str(values.get("profile") or path)).stem


@contextlib.contextmanager
def _using(other: Session) -> Iterator[None]:
    usual, session.current = session.current, other
    try:
        yield
    finally:
        session.current = usual


def _own_files(folder: Path) -> dict[str, dict[str, Path]]:
    """The users' files behind the report's pages, as far as they still exist."""
    pages = read_json(folder / _OWN_FILES) if (folder / _OWN_FILES).exists() else {}
    found = {page: {name: Path(file) for name, file in files.items()} for page, files in pages.items()}
    return {page: files for page, files in found.items() if all(file.is_file() for file in files.values())}
