"""Kinds and ids that come from the user's table, her spans or her pipeline."""

import pandas as pd
import pytest
import spacy
from spacy.tokens import Span

import annovec as av
from annovec.report.figures import colours


def ruled(folder, language, **labels):
    """A saved pipeline that gives each of these names its label."""
    nlp = spacy.blank(language)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": name} for label, name in labels.items()])
    nlp.to_disk(folder / "pipeline")
    return str(folder / "pipeline")


def keys(corpus):
    return list(corpus.mentions()["key"])


def test_a_table_may_bring_any_kind(tmp_path):
    (tmp_path / "a.csv").write_text("alias,id,kind\naspirin,D1,Drug\nEver Given,S1,ship\nVictory,S2,ship\n")
    texts = ["Jane Miller took aspirin on the Ever Given.", "Aspirin was a victory for the crew of the Victory."]
    corpus = av.annotate(texts, tmp_path / "c", tmp_path / "a.csv")
    assert keys(corpus) == ["person/Jane_Miller", "drug/D1", "ship/S1", "drug/D1", "ship/S2"]
    near = av.entity_graph(corpus, min_count=1).neighbours("drug/D1")
    assert set(near.loc[near["kind"] == "ship", "key"]) == {"ship/S1", "ship/S2"}
    av.Fusion(dim=8, epochs=1, steps=5, min_count=1).fit(corpus).save(tmp_path / "v.parquet")
    vectors = av.Embeddings.load(tmp_path / "v.parquet")
    assert set(vectors.most_similar("drug/D1", kind="ship")["label"]) == {"Ever Given", "Victory"}
    assert len(set(colours(["person", "location", "drug", "ship"]).values())) == 4


def test_a_spans_own_kind_is_kept_only_if_asked(tmp_path):
    spans = [[[0, 7, "Drug", "D1"], [15, 22, "SHIP"]]]
    documents = av.read_documents(pd.DataFrame({"text": ["Aspirin on the Victory"], "spans": spans}))
    documents.to_parquet(tmp_path / "a.parquet")
    assert keys(av.annotate(documents, tmp_path / "c")) == ["entity/D1", "entity/Victory"]
    assert keys(av.annotate(tmp_path / "a.parquet", tmp_path / "c", kinds="drug")) == ["drug/D1", "entity/Victory"]
    assert keys(av.annotate(documents, tmp_path / "c", kinds=["DRUG", "ship"])) == ["drug/D1", "ship/Victory"]


def test_spacys_other_labels_can_be_switched_on(tmp_path):
    texts = ["The French minister spoke of World War II in Germany."]
    assert keys(av.annotate(texts, tmp_path)) == ["location/Germany"]
    found = keys(av.annotate(texts, tmp_path, kinds=["NORP", "EVENT"]))
    assert found == ["norp/French", "event/World_War_II", "location/Germany"]


@pytest.mark.parametrize(
    ("language", "labels"),
    [
        ("pl", "persName placeName orgName"),
        ("pl", "persName geogName orgName"),
        ("xx", "PS LC OG"),
        ("sv", "PRS LOC ORG"),
        ("nb", "PER GPE_LOC ORG"),
        ("nb", "PER GPE_ORG ORG"),
        ("ro", "PERSON FACILITY ORGANIZATION"),
    ],
)
def test_other_languages_keep_their_entities(tmp_path, language, labels):
    pipeline = ruled(tmp_path, language, **dict(zip(labels.split(), ["Anna Nowak", "설악산", "Orlen"], strict=True)))
    corpus = av.annotate(["Anna Nowak i 설악산 i Orlen"], tmp_path / "c", pipeline=pipeline, workers=1)
    assert keys(corpus) == ["person/Anna_Nowak", "location/설악산", "organization/Orlen"]


@spacy.Language.component("test_linker")
def linker(doc):
    ids = {"Jane Miller": "Q1", "Paris": "Q90" if "France" in doc.text else "Q830149"}
    doc.ents = [Span(doc, one.start, one.end, one.label_, kb_id=ids.get(one.text, "NIL")) for one in doc.ents]
    return doc


def test_a_pipelines_own_ids_are_kept_even_against_the_table(tmp_path):
    nlp = spacy.load(ruled(tmp_path, "en", PERSON="Jane Miller", PER="Miller", GPE="Paris", ORG="Orlen"))
    nlp.add_pipe("test_linker")
    nlp.to_disk(tmp_path / "linking")
    (tmp_path / "a.csv").write_text("alias,id,kind\nParis,other,location\nOrlen,O1,organization\n")
    texts = ["Jane Miller is in Paris, in France. Miller left Orlen.", "It is Paris."]
    corpus = av.annotate(texts, tmp_path / "c", tmp_path / "a.csv", pipeline=str(tmp_path / "linking"), workers=1)
    assert keys(corpus) == ["person/Q1", "location/Q90", "person/Q1", "organization/O1", "location/Q830149"]
