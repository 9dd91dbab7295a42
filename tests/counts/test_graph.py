from math import exp

import networkx
import pandas as pd
import pytest

import annovec as av
from annovec.models.deepwalk import WEIGHTINGS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Ann, Bob and Cy stand in sentences 0, 2 and 6 of one document. Di is in the next."""
    texts = [
        "Ann bakes fresh bread today.\n\nIt is.\n\nBob sings tomorrow.\n\nOne.\n\nTwo.\n\nThree.\n\nCy naps.",
        "Di naps.",
    ]
    marks = {"Ann": "Ann", "Bob": "Bob", "Cy": "Cy", "Di": "Di", "today": "2016-11-08", "tomorrow": "2016-11-09"}
    spans = [
        [
            {"start": text.index(word), "end": text.index(word) + len(word), "id": name}
            | {"kind": "person" if word == name else "date"}
            for word, name in marks.items()
            if word in text
        ]
        for text in texts
    ]
    return av.annotate(pd.DataFrame({"text": texts, "spans": spans}), tmp_path_factory.mktemp("graph") / "corpus")


def weights(corpus, **settings):
    graph = av.entity_graph(corpus, **{"min_count": 1, **settings}).to_networkx()
    return lambda first, second: graph.get_edge_data(first, second, {"weight": 0})["weight"]


def test_entities_reach_five_sentences_within_their_document(corpus):
    weight = weights(corpus)
    assert weight("person/Ann", "person/Bob") == pytest.approx(exp(-2))
    assert weight("person/Bob", "person/Cy") == pytest.approx(exp(-4))
    assert weight("person/Ann", "person/Cy") == weight("person/Cy", "person/Di") == 0
    assert weights(corpus, window=6)("person/Ann", "person/Cy") == pytest.approx(exp(-6))


def test_terms_stay_within_their_sentence(corpus):
    assert weights(corpus)("person/Ann", "bread") == pytest.approx(1 / 3)
    assert weights(corpus)("bakes", "bread") == pytest.approx(1 / 2)
    assert weights(corpus)("bread", "sings") == 0
    assert weights(corpus, term_weight="count")("person/Ann", "bread") == 1
    assert weights(corpus, min_weight=0.4)("person/Ann", "bread") == 0


def test_a_day_counts_for_its_month_and_year_but_dates_are_not_linked(corpus):
    weight = weights(corpus)
    assert weight("person/Ann", "date/2016-11-08") == pytest.approx(1)
    assert weight("person/Ann", "date/2016-11") == weight("person/Ann", "date/2016") == pytest.approx(1 + exp(-2))
    assert weight("bread", "date/2016") == pytest.approx(1)
    assert weight("date/2016-11-08", "date/2016-11-09") == weight("date/2016", "date/2016-11") == 0


def test_a_round_trip_through_networkx_keeps_everything(corpus):
    graph = av.entity_graph(corpus, min_count=1)
    again = av.Graph.from_networkx(graph.to_networkx())
    assert (again.keys, again.vocabulary.kinds, again.vocabulary.labels) == (
        graph.keys,
        graph.vocabulary.kinds,
        graph.vocabulary.labels,
    )
    assert abs(again.matrix - graph.matrix).max() < 1e-12


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), "heavy"])
def test_an_invalid_weight_is_refused(weight):
    with pytest.raises(ValueError, match="weight"):
        av.DeepWalk().fit(networkx.Graph([("a", "b", {"weight": 1}), ("a", "c", {"weight": weight})]))


def test_every_weighting_keeps_a_small_weight_positive():
    assert all(function(0.5) > 0 for function in WEIGHTINGS.values())


def test_a_graph_without_edges_is_refused():
    with pytest.raises(ValueError, match="no edges"):
        av.Verse().fit(networkx.empty_graph(3))


def test_a_node_is_found_by_its_label_or_a_spelling(news_corpus):
    graph = av.entity_graph(news_corpus, min_count=1)
    for name in "Barack Obama", "obama":
        assert graph.neighbours(name).equals(graph.neighbours("person/Barack_Obama"))
    with pytest.raises(av.InputError, match="Nearest labels: Barack Obama"):
        graph.neighbours("Obamma")


def test_a_list_of_names_gives_edges_in_proportion_to_its_length(tmp_path):
    names = [f"N{at:04d}" for at in range(1000)]
    spans = [{"start": 6 * at, "end": 6 * at + 5, "id": name, "kind": "person"} for at, name in enumerate(names)]
    documents = pd.DataFrame({"text": [" ".join(names)], "spans": [spans]})
    graph = av.entity_graph(av.annotate(documents, tmp_path / "corpus"), window=100, min_count=1)
    assert graph.edges == 200 * 1000 - 200 * 201 // 2
    assert sorted(graph.neighbours("person/N0500")["key"]) == [
        f"person/{name}" for name in names[300:500] + names[501:701]
    ]


@pytest.mark.parametrize("kind", ["DiGraph", "MultiGraph"])
def test_all_edges_between_two_nodes_add_up(kind):
    graph = getattr(pytest.importorskip("networkx"), kind)([("a", "b"), ("b", "a", {"weight": 2}), ("a", "c")])
    assert av.Graph.from_networkx(graph).neighbours("a").set_index("key")["weight"].to_dict() == {"b": 3, "c": 1}
