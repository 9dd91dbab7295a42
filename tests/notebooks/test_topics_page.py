"""The classifiers that stand in the cells of attr2vec-topics."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from reports import TINY, edited, run, table

import annovec as av
from annovec.models.articles import first_tokens
from annovec.pipeline import Study
from annovec.pipeline.steps import freeze

CUES = {"grain": "wheat", "oil": "crude", "metal": "copper"}
IS_TEST = np.arange(700) >= 600


@pytest.fixture(scope="module")
def page():
    names = ["classify", "classifiers", "input_table", "truth_table", "rescaled"]
    found = Study({"profile": TINY, "cnn_epochs": 8}).take("attr2vec-topics", *names)
    return SimpleNamespace(**dict(zip(names, found, strict=True)))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rng = np.random.default_rng(0)
    labels = [list(rng.choice(list(CUES), rng.integers(1, 3), replace=False)) for _ in range(700)]
    texts = [f"The {' and '.join(map(CUES.get, own))} rose. Item {at} ends here." for at, own in enumerate(labels)]
    documents = pd.DataFrame({"id": range(700), "text": texts})
    return av.annotate(documents, tmp_path_factory.mktemp("topics"), pipeline="blank:en", workers=1), labels


@pytest.fixture(scope="module")
def read(data):
    return first_tokens([data[0].sentences(stop_words=True), data[0].tags()], 7)


def test_a_task_has_each_document_s_first_tokens_and_topics(page, data, read):
    (articles, (words, tags)), at = read, data[1].index(["oil", "grain"])
    first = [words[word] for word in articles.take(np.array([at])).tokens[0]]
    assert first == ["the", "crude", "and", "wheat", "rose", ".", "item"]
    assert page.truth_table(data[1])[at].tolist() == [True, False, True]
    assert "here" not in words and all(tag.startswith("pos/") for tag in tags)


def test_each_token_has_its_entity_kind(news_corpus):
    assert news_corpus.tags("entity_kind")[0][:4] == [
        f"entity_kind/{kind}" for kind in ("person", "person", "none", "person")
    ]
    counts = (
        av.window_counts(news_corpus.sentences(), ["entity_kind"], min_count=1).to_frame().set_index(["left", "right"])
    )
    assert {"entity_kind/person": 1, "entity_kind/location": 1} in counts["attributes"].tolist()


@pytest.mark.parametrize("name", ["logistic_regression", "cnn_static", "cnn_non_static"])
def test_each_classifier_learns_and_chooses_nothing_on_test_articles(page, data, read, name):
    labels = page.truth_table(data[1])
    true, flipped = (
        page.classify(page.classifiers[name], (given, IS_TEST), read, [None, None], 24, 0)
        for given in (labels, labels ^ IS_TEST[:, None])
    )
    scores = true.pop("articles")
    assert len(scores) == 100 and scores["f1"].mean() > 0.9
    assert flipped.pop("articles")["f1"].mean() < 0.2
    assert true == flipped


def test_another_split_is_another_run(page, tmp_path):
    def key(replacements):
        notebook = edited("attr2vec-topics", tmp_path, replacements)
        inputs, runs_of = Study({"profile": TINY}).take(str(notebook), "inputs", "runs_of")
        return freeze(runs_of(inputs)["w_r", "cnn_static"])[0].key.local

    assert key({}) == key({"every fourth article is a test": "one in four is a test"})
    assert len({key({}), key({"% 4 == 3": "% 4 == 2"}), key({"round(0.1 *": "round(0.2 *"})}) == 3


def test_known_words_keep_their_geometry_and_unknown_ones_get_the_same_scale(page):
    rng = np.random.default_rng(0)
    vectors = av.Embeddings(["a", "b", "c"], rng.normal(5, 0.01, (3, 400)))
    table = page.input_table(["c", "new", "a"], vectors, 7, "centred", 0)
    assert np.corrcoef(table[0] - table[2], vectors["c"] - vectors["a"])[0, 1] > 0.999
    assert table.std(axis=1) == pytest.approx([1, 1, 1], abs=0.15)


def test_each_scaling_does_what_it_says(page):
    rng = np.random.default_rng(0)
    rows = rng.normal(3, 1, (200, 6)) @ rng.normal(size=(6, 6))
    assert np.cov(page.rescaled(rows, "whitened").T, bias=True) == pytest.approx(np.eye(6), abs=1e-6)
    assert np.linalg.norm(page.rescaled(rows, "unit rows"), axis=1) == pytest.approx(np.full(200, 6**0.5), rel=0.01)


@pytest.mark.parametrize("given", [True, False], ids=["trained", "random"])
def test_every_input_gets_the_same_trials_and_the_best_is_kept(page, data, read, given):
    trials, labels = [], page.truth_table(data[1])

    def classifier(tokens, vectors, *_):
        white = np.allclose(np.cov(vectors[0].T, bias=True), np.eye(3), atol=1e-4)
        trials.append(length := round(float(vectors[1].std()), 2))
        return lambda some: np.zeros(labels[some].shape), {"held_out_f1": [white + (length == 1)]}

    keys = read[1][0]
    words = av.Embeddings(keys, np.random.default_rng(0).normal(size=(len(keys), 3)) * [1, 2, 5])
    chosen = page.classify(
        classifier, (labels, IS_TEST), (read[0], [keys, keys]), [words if given else None, None], 3, 0
    )
    assert (chosen["scaling"], chosen["tag_length"]) == ("whitened", 1)
    assert trials == [0.3, 0.3, 0.3, 0.1, 1, 1]


def test_the_stand_in_is_never_set_beside_the_paper_s_reuters_values(tiny_report):
    assert table(tiny_report, "attr2vec_table1_topics")["paper"].isna().all()
    assert table(tiny_report, "claim_tests").query("id in ['A1', 'A2', 'A3', 'A4', 'A5']")["paper"].isna().all()


SMALL_REUTERS = """
def small_reuters():
    topics = ["grain", "oil", "metal", "grain"] * 15
    splits = ["train"] * 45 + ["test"] * 15
    texts = [f"The {topic}price rose in {split}town, lot {at}." for at, topic, split in zip(range(60), topics, splits)]
    return pd.DataFrame({"text": texts, "topics": [[topic] for topic in topics], "split": splits})


def with_training_text("""


def test_on_reuters_one_arm_sees_the_training_text_and_none_sees_a_test_article(tiny_report, tmp_path):
    source = 'Step(aptemod).but(origin=checksum("reuters"))'
    edits = {"def with_training_text(": SMALL_REUTERS, source: "Step(small_reuters)"}
    notebook = edited("attr2vec-topics", tmp_path, edits)
    out = run(tmp_path / "report", notebook, "index", "-p", "topic_task=reuters")
    arms = Study({"profile": TINY, "topic_task": "reuters"}).take(str(notebook), "glove", "joint", "news_glove")
    seen = [[word in runs[0].value for word in ("traintown", "testtown", "trump")] for runs in arms]
    assert seen == [[True, False, True], [True, False, True], [False, False, True]]
    assert [table(out, f"attr2vec_{name}")["paper"].count() for name in ("table1_topics", "topics_news_only")] == [
        21,
        21,
    ]
    choices, scores = (table(out, f"attr2vec_{name}_news_only") for name in ("choices", "topics"))
    assert choices["scaling"].notna().all()
    assert choices["f1"].tolist() == pytest.approx(scores["f1"].tolist())
    tests = table(out, "claim_A2")
    assert tests["decides"].tolist() == [True, True, False, False]
    assert tests["paper"].tolist() == pytest.approx([4.0, 8.3] * 2)


def test_glove_s_loss_tells_attr2vec_from_a_machine_that_counts_each_pair_twice(tiny_report):
    names = "few", "commonest", "small", "textbook_glove", "word_losses"
    few, commonest, model, textbook_glove, word_losses = Study({"profile": TINY}).take("attr2vec-topics", *names)
    counts = commonest(few.value, 80)  # In 40 articles, rarer words meet too seldom to fix their vectors.
    ours = model.fit(counts, threads=1)
    halved = av.Embeddings(ours.vocabulary, ours.matrix / 2**0.5)
    textbook, *losses = (
        word_losses(one, counts, model).sum() for one in (textbook_glove(counts, model, 0), ours, halved)
    )
    assert losses[0] == pytest.approx(textbook, rel=0.02) and losses[1] > 1.1 * textbook


def test_bad_input(page, data):
    with pytest.raises(av.InputError, match="the same tokens"):
        first_tokens([data[0].sentences(), data[0].tags()], 7)
    with pytest.raises(av.InputError, match="must have labels"):
        page.truth_table([[]] * 9)
    with pytest.raises(av.InputError, match="none of the task's keys"):
        page.input_table(["cat"], av.Embeddings(["zebra"], [[1.0]]), 4, "centred", 0)
