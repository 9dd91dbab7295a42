"""A study: one profile's corpus, and the steps that train the models of both papers on it."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from annovec.counts.dependency import dependency_counts
from annovec.counts.entity_graph import entity_graph
from annovec.counts.window import window_counts
from annovec.datasets.news import CORPORA
from annovec.datasets.sources import sources
from annovec.io.files import data_home, write_text
from annovec.io.hashing import digest
from annovec.models.attr2vec import Attr2Vec
from annovec.models.glove import GloVe
from annovec.report.output import Report
from annovec.runtime.errors import InputError
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import use_cluster
from annovec.study import stages
from annovec.study.cache import Given, Step
from annovec.study.counting import corpus_counts
from annovec.study.parameters import from_namespace
from annovec.study.profile import MODELS, Profile
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus, content_key
from annovec.text.documents import read_documents
from annovec.text.parse import pipeline_version


class Study:
    def __init__(self, profile: str = "quick", **overrides: Any) -> None:
        if not isinstance(profile, str):
            raise InputError(f"The parameter profile must be a name or a path, not {profile!r}.")
        self.name = Path(profile).stem
        self.profile = Profile.load(profile, overrides)

    @classmethod
    def open(cls, namespace: dict[str, Any]) -> "Study":
        """From a notebook's variables. A parameter that is None keeps the profile's value."""
        given = from_namespace(Profile, namespace, also=["profile"])
        study = cls(namespace.get("profile", "quick"), **{k: value for k, value in given.items() if value is not None})
        use_cluster(study.profile.scheduler)
        return study

    @cached_property
    def report(self) -> Report:
        return Report(self.name)

    @cached_property
    def corpus(self) -> Corpus:
        """The annotated corpus. A built-in one is fixed by its checksums, so it is not even read a second time."""
        profile, built_in = self.profile, self.profile.corpus in CORPORA
        name = profile.corpus if built_in else f"own-{digest(str(Path(profile.corpus).resolve()))}"
        folder = data_home() / "work" / "corpora" / (f"{name}-{profile.documents}" if profile.documents else name)
        code = code_digest("annovec.text.annotate", "annovec.datasets.news")
        recipe = digest(code, sources(), profile.aliases or None, pipeline_version("en_core_web_sm"))
        note = folder / f"made-{recipe}"
        fixed = built_in and profile.aliases in (None, "", "wikidata")
        if fixed and note.exists() and note.read_text() == content_key(corpus := Corpus.open(folder)):
            return corpus
        documents = CORPORA[profile.corpus]() if built_in else read_documents(profile.corpus)
        if profile.documents:
            documents = documents.sample(min(profile.documents, len(documents)), random_state=0).sort_index()
        sport = documents.get("topic", pd.Series("", documents.index)).eq("sport")
        documents = documents.assign(desk=sport.map({True: "sport", False: "general"}))
        corpus = annotate(documents, folder, profile.aliases or None)
        write_text(note, content_key(corpus))
        return corpus

    def text(self, entities: bool) -> Step:
        return Step(stages.sentences, Given.corpus(self.corpus, mentions=entities), entities)

    @cached_property
    def graph(self) -> Step:
        return Step(entity_graph, Given.corpus(self.corpus), **self.profile.graph)

    def entity_model(self, name: str, seed: int, budget: float = 1, **changes: Any) -> Step:
        """One of the entity paper's seven models, perhaps with other settings or a multiple of its training."""
        model = self.profile.model(name, **changes)
        if budget != 1:
            length = "steps" if name == "VRS" else "walks" if name.startswith("DW") else "epochs"
            model = replace(model, **{length: max(1, round(budget * getattr(model, length)))})
        if name.endswith("W2V"):
            return Step(stages.fit, model, self.text(name == "aW2V"), seed)
        if name.endswith("GLV"):
            return Step(stages.fit, model, Step(window_counts, self.text(name == "aGLV"), **self.profile.counts), seed)
        return Step(stages.fit, model, self.graph, seed)

    def entity_grid(self) -> dict[str, list[Step]]:
        return {name: [self.entity_model(name, seed) for seed in self.profile.seeds] for name in MODELS}

    def attribute_model(self, name: str, seed: int, **changes: Any) -> Step:
        """A model of the attr2vec paper. These see the whole text, with stop words and punctuation."""
        corpus, settings = Given.corpus(self.corpus, mentions=False), self.profile.attr_model | changes
        if name == "dependency":
            return Step(
                stages.fit, Attr2Vec(**settings), Step(dependency_counts, corpus, **self.profile.dependencies), seed
            )
        if name in ("glove-tags", "tied-tags"):
            counts = Step(window_counts, Step(stages.tag_sentences, corpus), **self.profile.attr_counts)
        else:
            attributes = {"pos": ("pos",), "desk": ("desk",), "glove": (), "tied": (), "plain": ()}[name]
            counts = Step(corpus_counts, corpus, attributes, stop_words=True, **self.profile.attr_counts)
        is_glove = name.startswith(("glove", "tied"))
        model = GloVe(**settings, tied=name.startswith("tied")) if is_glove else Attr2Vec(**settings)
        return Step(stages.fit, model, counts, seed)
