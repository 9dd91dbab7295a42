"""The steps that a study starts from: a corpus with its views, counts, and test sets."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annovec.counts.dependency import dependency_counts
from annovec.counts.entity_graph import check_graph_settings, entity_graph
from annovec.counts.window import check_count_settings, window_counts
from annovec.datasets import news
from annovec.datasets.sources import checksum
from annovec.io.files import data_home, expanded
from annovec.pipeline import session
from annovec.pipeline.steps import Step
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus
from annovec.text.documents import as_documents
from annovec.text.names import wikidata
from annovec.text.shards import parse_only


def find_file(name: str | Path, beside: Path | None = None) -> Path | None:
    """A user's file, in the working folder or else beside the notebook. A redraw needs only its stored checksum."""
    now, path = session.current, expanded(name)
    places = [path, *(folder / path for folder in (beside, now.notebook and now.notebook.parent) if folder)]
    remembered = path if now.mode == "redraw" and path.name in now.files else None
    return next((place.resolve() for place in places if name and place.exists()), remembered)


def need_file(name: str | Path, what: str, beside: Path | None = None) -> Path:
    if not isinstance(name, str | Path) or not (path := find_file(name, beside)):
        raise InputError(f"{name!r} is not {what}. Files are looked for in {Path.cwd()} and beside the notebook.")
    return path


class CorpusStep(Step):
    """An annotated corpus. `source` is a built-in corpus, a file, or a step that gives documents.

    `size` takes a sample. `parsed` is the same corpus without entities, so what uses it outlives a change of linker.
    """

    here = True

    def __init__(self, source: str | Path | Step, size: int | None = None, aliases: str | Path | None = None) -> None:
        if isinstance(source, str) and source in news.CORPORA:
            source = Step(news.CORPORA[source]).but(origin=checksum(*news.CORPUS_SOURCES[source]))
        elif not isinstance(source, Step):
            source = Step(as_documents, need_file(source, f"a file, or a corpus among {', '.join(news.CORPORA)}"))
        if size is not None:
            checks.whole("documents", size)
        self.documents = source if size is None else Step(news.sample, source, size)
        folder = data_home() / "work" / "corpora" / "shared"
        self.parsed = Step(parse_only, self.documents, folder).but(here=True)
        self.origin = checksum(*wikidata.SOURCES) if aliases == "wikidata" else None
        table = aliases if self.origin else need_file(aliases, 'a file, or "wikidata"') if aliases else None
        super().__init__(annotate, self.documents, folder, table)

    def sentences(self, entities: bool = False, stop_words: bool = False) -> Step:
        options = {name: True for name, on in (("entities", entities), ("stop_words", stop_words)) if on}
        return Step(Corpus.sentences, self if entities else self.parsed, **options)

    def tags(self, kind: str = "pos") -> Step:
        return Step(Corpus.tags, self.parsed if kind == "pos" else self, kind)


def count(function: Callable[..., Any], data: Step, *attributes: Any, **settings: Any) -> Step:
    """A step for `window_counts`, `dependency_counts` or `entity_graph`, with its settings checked now."""
    listed = inspect.signature(function).parameters.values()
    values = {one.name: one.default for one in listed if one.kind == one.KEYWORD_ONLY and one.name != "threads"}
    for name in settings:
        checks.known(name, values, f"{function.__name__} setting")
    if function is entity_graph:
        check_graph_settings(**values | settings)
    elif function in (window_counts, dependency_counts):
        check_count_settings(**{"window": 1} | values | settings)
    return Step(function, data, *attributes, **settings)
