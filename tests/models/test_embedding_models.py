import _thread
import signal
import threading
from dataclasses import replace

import networkx
import numpy as np
import pytest

import annovec as av
from annovec.kernels.factorize import Contexts
from annovec.models.training import schedule
from annovec.runtime.errors import DivergenceError
from annovec.vectors.vocabulary import Vocabulary

MODELS = {
    "skipgram": av.Word2Vec(dim=16, epochs=3),
    "cbow": av.Word2Vec(dim=16, epochs=4, architecture="cbow"),
    "glove": av.GloVe(dim=16, epochs=10),
    "attr2vec": av.Attr2Vec(dim=16, epochs=15),
    "deepwalk": av.DeepWalk(dim=16, walks=30, epochs=3),
    "verse": av.Verse(dim=16, steps=600),
}


@pytest.fixture(scope="module")
def inputs(planted):
    # A few sentences cross the topics, so that counts can tell a rare pair from a common one.
    mixed = [list(words) for words in zip(*planted[:3000], strict=True)]
    counts = av.window_counts(planted + mixed)
    graph = av.Graph.from_edges(counts.vocabulary, counts.left, counts.right, counts.count * (counts.count > 3))
    tagged = replace(
        counts,
        vocabulary=counts.vocabulary + Vocabulary.of(["pos/A", "pos/B"]),
        context=(counts.left % 2).astype(np.int32),
        contexts=Contexts(np.arange(3), counts.paired + np.arange(2, dtype=np.int32), np.ones(2, np.float32)),
    )
    return {
        "skipgram": planted,
        "cbow": planted,
        "glove": counts,
        "attr2vec": tagged,
        "deepwalk": graph,
        "verse": graph,
    }


def share_with_a_neighbour_of_their_topic(vectors):
    words = [key for key in vectors.keys if key.startswith("t")]
    unit, topics = vectors.unit[[vectors.find(word) for word in words]], np.array([word[1] for word in words])
    return np.mean(topics[(unit @ unit.T - 2 * np.eye(len(unit))).argmax(axis=1)] == topics)


@pytest.mark.parametrize("threads", [1, 2, 32])
@pytest.mark.parametrize("name", MODELS)
def test_planted_topics_are_found_with_the_same_bits_every_time(inputs, name, threads):
    first, second = (MODELS[name].fit(inputs[name], seed=1, threads=threads) for _ in range(2))
    assert first.matrix.tobytes() == second.matrix.tobytes()
    assert first.history == second.history
    assert len(first.history) == MODELS[name].epochs
    assert first.history[-1] < first.history[0]
    assert share_with_a_neighbour_of_their_topic(first) > 0.9


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_threads_leave_no_mark_on_nodes_that_are_all_alike(threads):
    graph = networkx.complete_graph([f"n{node}" for node in range(400)])
    matrix = av.DeepWalk(dim=16, epochs=1).fit(graph, threads=threads).matrix
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    assert (units @ units.T).min() > 0.95


@pytest.mark.parametrize("name", MODELS)
def test_another_seed_gives_other_vectors(inputs, name):
    first, second = (replace(MODELS[name], epochs=1).fit(inputs[name], seed=seed) for seed in (0, 1))
    assert not np.allclose(first["t0w0"], second["t0w0"])


@pytest.mark.parametrize("rate", [1e30, 1e4])
@pytest.mark.parametrize("name", MODELS)
def test_divergence_names_the_epoch_and_the_setting(inputs, name, rate):
    with pytest.raises(DivergenceError, match=r"epoch \d+ with learning_rate"):
        replace(MODELS[name], learning_rate=rate).fit(inputs[name], threads=2)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("parts", [2, 6, 64])
def test_the_schedule_covers_every_block_and_keeps_tasks_apart(parts, tied):
    rounds = schedule(parts, tied)
    assert sorted(rounds.ravel()) == list(range(parts * parts))
    assert rounds.shape[1] == (parts // 2 if tied else parts)
    for tasks in rounds:
        owned = [{*(blocks // parts), *(blocks % parts + (0 if tied else parts))} for blocks in tasks]
        assert sum(map(len, owned)) == len(set().union(*owned))


def test_attr2vec_without_attributes_is_tied_glove(inputs):
    machine = av.Attr2Vec(dim=16, epochs=3).fit(inputs["glove"])
    glove = av.GloVe(dim=16, epochs=3, tied=True).fit(inputs["glove"])
    np.testing.assert_allclose(machine.matrix, glove.matrix, atol=1e-3)
    assert machine.history == pytest.approx(glove.history, rel=1e-4)


def test_glove_reports_the_loss_of_equation_2():
    """At a tiny rate the vectors stay near zero, and with disjoint pairs no bias has moved before it is read."""
    counts = av.window_counts([["a", "b"]] * 4 + [["c", "d"]] * 30, min_count=1)
    loss = av.GloVe(dim=100, epochs=1, learning_rate=1e-9, x_max=16, alpha=0.5).fit(counts).history[0]
    assert loss == pytest.approx((0.5 * np.log(4) ** 2 + np.log(30) ** 2) / 2, rel=1e-3)


@pytest.mark.parametrize("dim", [1, 1000])
def test_any_dimension(dim):
    vectors = av.Word2Vec(dim=dim, min_count=1, epochs=20, subsample=0).fit([["a", "b"], ["c", "d"]] * 50)
    assert vectors.matrix.shape == (4, dim)
    assert vectors.history[-1] < vectors.history[0]


@pytest.mark.parametrize("words", [2, 5, 50])
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_many_negatives_on_a_tiny_vocabulary_stay_stable(words, architecture):
    text = np.random.default_rng(0).integers(words, size=(300, 20)).astype(str).tolist()
    vectors = av.Word2Vec(dim=16, negatives=64, epochs=3, subsample=0, architecture=architecture).fit(text)
    assert vectors.history[-1] < 1.1 * (np.log(65) + 64 * np.log(65 / 64))  # The loss of knowing nothing.


def test_the_end_of_a_very_long_sentence_is_trained():
    vectors = av.Word2Vec(dim=16, epochs=2, subsample=0).fit([["a", "b"] * 5000 + ["x", "y"] * 50])
    assert np.abs(vectors["x"]).max() > 2 / 16  # It starts within 1 / dim.


def test_a_generator_trains_as_a_list_does(planted):
    model = av.Word2Vec(dim=16, epochs=2)
    assert (model.fit(iter(planted[:200])).matrix == model.fit(planted[:200]).matrix).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ([["the cat sat"]], "not tokenised"),
        (["the cat", "the dog"], "one string"),
        ("the cat", "Expected sentences"),
        ([["a", 1]], "must be a string"),
        ([["a", None]], "is None"),
        ([["a"], None], "list of strings"),
        ([[["a"]]], "list of strings"),
        ([["a", "b"]], "2 tokens read.*min_count=3"),
        ([], "0 tokens read"),
        ([["a"], ["b"]] * 9, "no pairs"),
    ],
)
def test_unusable_text_names_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        av.Word2Vec().fit(text)
    with pytest.raises(ValueError, match=message):
        av.window_counts(text, min_count=3)


@pytest.mark.parametrize(
    ("model", "setting"),
    [
        (av.Word2Vec, {"dim": 0}),
        (av.Word2Vec, {"window": 2.5}),
        (av.Word2Vec, {"architecture": "sg"}),
        (av.GloVe, {"epochs": "3"}),
        (av.GloVe, {"x_max": 0}),
        (av.Attr2Vec, {"learning_rate": float("nan")}),
        (av.DeepWalk, {"length": 1}),
        (av.DeepWalk, {"weighting": "ln"}),
        (av.Verse, {"negatives": 0}),
        (av.Verse, {"weighted": "false"}),
        (av.Fusion, {"graph_share": 2}),
    ],
)
def test_an_impossible_setting_is_named(model, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        model(**setting)


def test_a_model_larger_than_memory_is_refused():
    with pytest.raises(ValueError, match="GB of memory"):
        av.DeepWalk(walks=2_000_000_000, length=1000).fit(networkx.path_graph(100))


def test_glove_refuses_attributes(inputs):
    with pytest.raises(ValueError, match="Attr2Vec"):
        av.GloVe().fit(inputs["attr2vec"])


@pytest.mark.parametrize("model", [av.DeepWalk(dim=16), av.Verse(dim=16)])
def test_a_networkx_graph_trains(model):
    graph = networkx.barbell_graph(6, 0)
    networkx.set_edge_attributes(graph, 0.5, "weight")  # Its plain logarithm would be negative.
    vectors = model.fit(graph)
    assert vectors.similarity("0", "1") > vectors.similarity("0", "11") + 0.2


def test_ctrl_c_ends_training(planted, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores Ctrl-C.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    model = av.Word2Vec(dim=16, epochs=1)
    model.fit(planted, threads=2)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        replace(model, epochs=10**4).fit(planted, threads=2)


@pytest.mark.parametrize("seed", range(6))
def test_many_attributes_in_a_row_do_not_overshoot_together(archived, seed):
    counts = av.window_counts(archived.sentences(), ["pos", "entity"], min_count=2, min_weight=0.5)
    assert av.Attr2Vec(dim=16, epochs=1).fit(counts, seed).history[0] < 2.5
