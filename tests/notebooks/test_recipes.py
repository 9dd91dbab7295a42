"""The recipes of docs/extending.md. Each edits a copy of a notebook, as a reader would, and runs it."""

import html
import shutil

import numpy as np
import pandas as pd
import pytest
from reports import TINY, code_of, edited, live_kernel, record, run, table

import annovec as av
from annovec.datasets import benchmarks

TABLE1 = "entity_table1_similarity"
OWN_MODEL = """
class Positions:
    def fit(self, sentences):
        import numpy as np

        keys = sentences.vocabulary.keys
        return av.Embeddings(keys, np.random.default_rng(0).normal(size=(len(keys), 5)))


news = study.corpus("""


def page(folder, name):
    return html.unescape((folder / f"{name}.html").read_text())


@pytest.mark.parametrize(
    "edit",
    [{'"rW2V": {"window": 10': '"rW2V": {"window": 2'}, {'**settings["rW2V"]': '**settings["rW2V"] | {"window": 2}'}],
    ids=["in the parameters", "in the model"],
)
def test_1_a_changed_window_shows_in_the_table_and_is_named(edit, tiny_report, tmp_path):
    out = run(tmp_path / "report", edited("entity-similarity", tmp_path, edit))
    before, after = (table(folder, TABLE1, index_col=[1, 0])["pearson"].sort_index() for folder in (tiny_report, out))
    assert (before["rW2V"] != after["rW2V"]).all()
    assert before.drop("rW2V").equals(after.drop("rW2V"))
    assert "rW2V differs from the tiny profile: window = 2 instead of 10." in page(out, "entity-similarity")
    assert "instead of 10" not in page(tiny_report, "entity-similarity")
    listed = table(out, "entity_models", index_col="model").loc["rW2V"]
    assert listed["trainer"].startswith("Word2Vec(dim=16, window=2,") and listed["input"].startswith("sentences(")
    assert listed["trainer"] in record(out)["entity-similarity"]["models"]


@pytest.fixture(scope="module")
def extended(tiny_report, tmp_path_factory):
    """One edited notebook with three more models, a test set and a claim, and the pages that take from it."""
    folder = tmp_path_factory.mktemp("edited")
    words = sorted({*benchmarks.word_pairs("MEN")["word1"], *benchmarks.word_pairs("MEN")["word2"], "trump", "said"})
    vectors = av.Embeddings(words, np.random.default_rng(0).normal(size=(len(words), 6)))
    vectors.to_word2vec(folder / "my-vectors.txt")
    pairs = "My ratings\n\nScore;Word 1;Word 2\n9,5;city;town\n1;police;music\n4;water;city\n7;man;woman\n"
    (folder / "my-pairs.csv").write_text(pairs)
    edits = {
        '# "CBOW": study': '"CBOW": study',
        '# "mine": study': '"own": study.fit(Positions(), raw, seeds),\n    "mine": study',
        "news = study.corpus(": OWN_MODEL,
        '"RareWord", "MTurk"]  #': '"RareWord", "MTurk", "my-pairs.csv"]  #',
        "# report.claim(": "report.claim(",
    }
    out = shutil.copytree(tiny_report, folder / "report")
    sets = "similarity_sets=[Similarity353, MEN, my-pairs.csv]"
    run(out, edited("entity-similarity", folder, edits), "entity-analogies", "entity-categories", "-p", sets)
    return out, vectors


def test_2_more_models_appear_in_tables_1_to_3(extended, tiny_report):
    out, vectors = extended
    for name, score in {
        TABLE1: "pearson",
        "entity_table2_analogy": "accuracy",
        "entity_table3_categorization": "purity",
    }.items():
        before, after = table(tiny_report, name), table(out, name).query("dataset != 'my-pairs'")
        assert set(after["model"]) - set(before["model"]) == {"CBOW", "own", "mine"}
        assert after[after["model"].isin(before["model"])][score].tolist() == pytest.approx(
            before[score].tolist(), nan_ok=True
        )
    men = table(out, TABLE1, index_col=[0, 1]).loc["MEN", "mine"]
    assert men[["pearson", "found"]].tolist() == pytest.approx(
        [av.evaluate.similarity(vectors, "MEN").pearson, 3000], rel=1e-4
    )
    assert "CBOW" not in set(table(out, "entity_table2_analogy").query("variant == 'typed'")["model"])


def test_3_a_test_set_from_a_file_gets_a_row_and_leaves_the_average_alone(extended):
    out, vectors = extended
    scores = table(out, TABLE1, index_col=[0, 1])
    expected = av.evaluate.similarity(vectors, out.parent / "my-pairs.csv")
    assert scores.loc["my-pairs", "mine"]["pearson"] == pytest.approx(expected.pearson, rel=1e-4)
    assert (scores.loc["my-pairs"]["total"] == 4).all() and scores.loc["my-pairs"]["paper"].isna().all()
    assert (scores.loc["average"]["total"] == 203 + 3000).all()


def test_4_a_new_claim_reaches_the_front_page_and_the_others_stay(extended, tiny_report, monkeypatch):
    out = extended[0]
    monkeypatch.chdir(out.parent)
    run(out, "index", "-p", "similarity_sets=[Similarity353, MEN, my-pairs.csv]")
    claims = table(out, "claims", index_col="id")
    assert claims["claim"]["X1"] == "Skip-gram beats CBOW"
    assert "rW2V > CBOW (mean of all sets)" in table(out, "claim_tests").query("id == 'X1'")["test"].tolist()
    pd.testing.assert_frame_equal(claims.drop("X1"), table(tiny_report, "claims", index_col="id"))
    assert 'href="entity-similarity.html#X1"' in page(out, "index")
    assert 'id="X1"' in page(out, "entity-similarity")


def test_5_an_input_of_words_with_their_entity_kind(tiny_report, tmp_path):
    together = """
    "w_j+k_j": ("attr2vec", [Layer(words, kinded), Layer(articles.tags("entity_kind"), kinded)]),
    "w_i+k_r":"""
    kinded = """
kind_counts = study.count(av.window_counts, Step(av.Corpus.sentences, news, stop_words=True), ["entity_kind"])
kinded = study.fit(av.Attr2Vec(**attr_model), kind_counts, attr_seeds)
inputs = {"""
    out = run(
        tmp_path / "report",
        edited("attr2vec-topics", tmp_path, {'\n    # "w_i+k_r":': together, "\ninputs = {": kinded}),
    )
    before, after = (table(folder, "attr2vec_table1_topics", index_col="input") for folder in (tiny_report, out))
    assert after.loc[["w_i+k_r", "w_j+k_j"], "f1"].between(1, 100).tolist() == [True] * 6
    assert after.loc["w_i+k_r", "f1"].tolist() != after.loc["w_i", "f1"].tolist()
    pd.testing.assert_frame_equal(after.drop(["w_i+k_r", "w_j+k_j"]), before)


def test_6_a_changed_parameter_gives_the_new_answer_or_says_what_to_rerun(tiny_report, tmp_path):
    finished = shutil.copytree(tiny_report, tmp_path / "reports" / "tiny")
    parameters, imports, models, table4, *_ = code_of("entity-neighbours")
    parameters = parameters.replace('"quick"', repr(TINY), 1)
    with live_kernel(tmp_path) as cell:
        assert "Error" not in cell(parameters) + cell(imports) + cell(models)
        assert "Our query is Trump." in cell(table4)

        cell(parameters.replace('"Barack Obama"', '"Russia"'))
        shown = cell(table4)
        assert "Our query is Russia." in shown and "rerun" not in shown and "Jimmy Carter" not in shown
        assert "has no vector in aW2V" in cell("focus = 'Donald Russia'") + cell(table4)
        assert "is no entity in aW2V" in cell("focus = 'Trump Russia'") + cell(table4) and "no entity" not in shown
        assert cell("documents, dim, models['rW2V']['epochs']") == "(40, 16, 2)"
        cell('focus = "China"')
        assert "Our query is China." in cell(table4)

        cell("dim = 8")
        shown = cell(table4)
        assert "old value of dim" in shown and "starts with `trained, SEVEN" in shown
        cell(models)
        assert "old value" not in cell(table4)
        assert cell("trained['VRS'].model.dim") == "8"

        assert "Nothing uses window" in cell("window = 2")
        assert "Did you mean &#x27;seeds&#x27;" in cell("sedes = [3]")
        assert "seeds must be list[int]" in cell("seeds = 3")
        assert cell("seeds") == "[0, 1]"
        assert cell("models = {'mine': trained['VRS']}") == "" and cell("list(models)") == "['mine']"
        cell("focus = 'Zzyzx'")
        assert cell(table4).startswith("InputError: No model knows 'Zzyzx'.")
    name = "tables/entity_table4_neighbours.csv"
    assert (finished / name).read_text() == (tiny_report / name).read_text()
    assert (finished / name).read_text() != (tmp_path / "reports" / "lab" / "tiny" / name).read_text()
