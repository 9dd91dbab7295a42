import pickle

import numpy as np
import pandas as pd
import pytest

import annovec as av
from annovec.text.selection import groups_of


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("region == 'south' and date >= '2022'", lambda at: at > 2 and at % 2 == 1 and at % 3 == 2),
        ("page < 10", lambda at: at < 10),
        ("page == '10'", lambda at: at == 10),
        ("text.str.contains('quokka')", lambda at: at == 8),
        ("id in @some", lambda at: at in (5, 200)),
    ],
)
def test_a_query_keeps_the_documents_that_meet_it(archived, query, wanted):
    some = ["d200", "d5"]  # noqa: F841
    assert archived.where(query).documents()["id"].tolist() == [f"d{at}" for at in range(240) if wanted(at)]


def test_a_part_is_what_annotating_those_documents_gives_and_parses_nothing(archived, tmp_path, monkeypatch):
    documents = archived.documents()
    mask = documents["region"].eq("south") & documents.index.to_series().lt(60)
    alone = av.annotate(documents[mask], tmp_path / "corpus", workers=1)
    monkeypatch.setattr("spacy.load", None)
    for part in archived.where(mask[::-1]), archived.where("region == 'south'").where("page < 60"):
        part = pickle.loads(pickle.dumps(part))
        assert (len(part), part.tokens) == (len(alone), alone.tokens)
        assert list(part.sentences(entities=True)) == list(alone.sentences(entities=True))
        assert part.mentions().equals(alone.mentions())
        counts = [corpus.entities().set_index("key")["count"].to_dict() for corpus in (part, alone)]
        assert counts[0] == counts[1]
        edges = [av.entity_graph(corpus).neighbours("Atlantis").set_index("key")["weight"] for corpus in (part, alone)]
        assert edges[0].to_dict() == pytest.approx(edges[1].to_dict())
        tagged = av.window_counts(part.sentences(), ["region"], min_count=1).vocabulary.keys
        assert [key for key in tagged if key.startswith("region/")] == ["region/south"]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("continent == 'Asia'", "The columns are: id, date, region"),
        ("region == 'Asia'", "No document meets"),
        ("region", "True or False for each of the 240"),
        ([True, False], "True or False for each of the 240"),
        (np.arange(240), "True or False for each of the 240"),
    ],
)
def test_a_wrong_condition_is_explained(archived, condition, message):
    with pytest.raises(av.InputError, match=message):
        archived.where(condition)


def test_values_that_differ_only_in_case_are_one_group():
    groups = groups_of(pd.DataFrame({"outlet": ["bbc", "BBC", "BBC; Bbc", "DW"]}), "outlet")
    assert list(groups.items()) == [(0, "BBC"), (1, "BBC"), (2, "BBC"), (3, "DW")]
