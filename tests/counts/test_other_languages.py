"""Dependency contexts from pipelines whose arcs are not those of spaCy's English ones."""

import pytest
import spacy

import annovec as av


@spacy.Language.component("test_parser")
def parser(doc):
    """Parses "Han bor i huset" by Universal Dependencies, and the German sentence by the TIGER scheme."""
    arcs = {"sv": zip([1, 1, 3, 1], ["nsubj", "ROOT", "case", "obl:arg"], strict=True)}
    arcs["de"] = zip([1, 1, 1, 2], ["sb", "ROOT", "mo", "nk"], strict=True)
    for token, (head, label) in zip(doc, arcs[doc.lang_], strict=True):
        token.head, token.dep_ = doc[head], label
    return doc


def contexts(folder, language, text):
    nlp = spacy.blank(language)
    nlp.add_pipe("test_parser")
    nlp.to_disk(folder / "pipeline")
    corpus = av.annotate([text], folder / "corpus", pipeline=str(folder / "pipeline"), workers=1)
    return {key for key in av.dependency_counts(corpus, min_count=1).vocabulary.keys if key.startswith("context/")}


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_preposition_collapses_in_universal_dependencies(tmp_path):
    expected = {"han/nsubj", "bor/nsubj-1", "huset/prep_i", "bor/prep_i-1"}
    assert contexts(tmp_path, "sv", "Han bor i huset") == {f"context/{name}" for name in expected}


def test_another_scheme_keeps_its_labels_and_says_so(tmp_path):
    with pytest.warns(UserWarning, match=r"\(de\).*no preposition is collapsed"):
        assert "context/haus/nk" in contexts(tmp_path, "de", "Er wohnt im Haus")
