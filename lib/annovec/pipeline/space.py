"""`annovec cache`: what takes up disk space, and how to get it back."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from annovec.datasets.sources import downloaded
from annovec.io.files import abandoned, data_home, remove
from annovec.runtime import checks
from annovec.text.corpus import MANIFEST, Corpus, unused_files

COSTS = {
    "old": "Files that no corpus uses any more, and those of killed runs. The next annotate links names again",
    "work": "Counts, trained models and the reproduction's text. They are computed again",
    "corpora": "The archives that `make mine` annotated. They are parsed again",
    "downloads": "Public corpora and test sets. They are fetched again",
}


class Part(NamedTuple):
    name: str
    size: int
    cleared: bool


def survey(corpora: Sequence[str] = (), clear: Collection[str] = ()) -> list[Part]:
    """The bytes of each part, of which those in `clear` are removed. `corpora` are further folders with old files."""
    for name in clear:
        checks.known(name, COSTS, "part")
    # Only folders of annovec's own making are listed, since ANNOVEC_DATA may hold other things too.
    work = data_home() / "work"
    mine = [marker.parent for marker in work.glob("corpora/mine-*/.annovec-corpus")]
    folders = {*(Corpus.open(folder).folder for folder in corpora), *mine}
    paths = {
        "work": [work / name for name in ("steps", "counts", "aliases", "speed", "corpora/shared")],
        "corpora": mine,
        "downloads": downloaded(),
    }
    old = {path for folder in folders.union(*paths.values()) for path in folder.rglob(".*.part") if abandoned(path)}
    old |= {path for folder in folders if (folder / MANIFEST).exists() for path in unused_files(folder)}
    paths["old"] = list(old)
    sizes = {name: sum(_sizes(paths[name], () if name == "old" else old)) for name in COSTS}
    for path in (path for name in clear for path in paths[name]):
        remove(path)
    return [Part(name, sizes[name], name in clear) for name in COSTS]


def _sizes(paths: Sequence[Path], without: Collection[Path]) -> Iterator[int]:
    for path in (path for path in paths if path not in without):
        if path.is_dir():
            yield from _sizes(list(path.iterdir()), without)
        elif path.is_file():
            yield path.stat().st_size


def describe(parts: Sequence[Part]) -> str:
    lines = [f"In {data_home()}:"]
    for name, size, cleared in parts:
        lines.append(f"  {name:<10}{size / 1e6:>10,.1f} MB  {'Cleared' if cleared else COSTS[name]}.")
    return "\n".join([*lines, "Remove parts with: annovec cache --clear old work"])
