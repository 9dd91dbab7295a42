import pandas as pd
import pytest
from reports import TINY, assert_released_files, record, run, table

import annovec as av
from annovec.pipeline import Study


def test_a_budget_is_a_multiple_of_the_training_for_every_model():
    scaled = Study({"profile": TINY}).take("entity-similarity", "scaled")
    assert scaled(av.Word2Vec(epochs=4), 3) == av.Word2Vec(epochs=12)
    assert scaled(av.Verse(steps=40), 0.5) == av.Verse(steps=20)
    assert scaled(av.Fusion(epochs=2, steps=40), 2) == av.Fusion(epochs=4, steps=80)
    assert scaled(av.DeepWalk(epochs=8), 0.25) == av.DeepWalk(epochs=2)
    assert scaled(av.DeepWalk(epochs=2, walks=100), 0.25) == av.DeepWalk(epochs=1, walks=100)


@pytest.fixture(scope="module")
def report(tiny_report, tmp_path_factory):
    pages = ["entity-similarity", "entity-analogies", "attr2vec-topics", "index", "more-training", "more-text"]
    return run(tmp_path_factory.mktemp("report"), *pages, "-pbudgets=[2]", "-pseeds=[0]", "-ptext_shares=[0.5]")


def test_the_curves_pass_through_the_tables_and_the_verdicts(report):
    assert_released_files(report, "more-training")
    scores, topics, tests = (table(report, f"training_{name}") for name in ("entity", "topics", "tests"))
    ours, more = (scores[scores["budget"] == at].set_index(["measure", "model"])["own"] for at in (1, 2))
    means = table(report, "entity_table1_similarity").query("dataset == 'average'")["pearson"]
    assert ours["Table 1 mean"].tolist() == means.tolist()
    assert (ours["Table 1 mean"] != more["Table 1 mean"]).all()
    assert more["Table 1 mean"].tolist() == table(report, "entity_curves").query("budget == 2")["pearson"].tolist()
    places = table(report, "entity_table2_analogy", index_col=["formula", "dataset", "model", "variant"])["accuracy"]
    expected = [
        places["b-a+x", "locations", name, "normal" if name[0] == "r" else "typed"]
        for name in ours["Table 1 mean"].index
    ]
    assert ours["location analogies"].tolist() == pytest.approx(expected, nan_ok=True)
    assert topics.query("budget == 1")["f1"].tolist() == table(report, "attr2vec_table1_topics")["f1"].tolist()
    front = table(report, "claim_tests")
    assert table(report, "training_outlooks")["id"].tolist() == table(report, "claims")["id"].tolist()
    columns = ["id", "test", "verdict"]
    assert tests.query("budget == 1")[columns].to_numpy().tolist() == front[columns].to_numpy().tolist()


def test_a_budget_lengthens_the_vectors_and_not_the_classifiers(report):
    assert "Attr2Vec(dim=16, epochs=4," in " ".join(record(report)["more-training"]["models"])
    topics = table(report, "training_topics").pivot(index=["input", "classifier"], columns="budget", values="f1")
    assert topics.loc["w_r", 1].equals(topics.loc["w_r", 2]) and not topics.loc["w_i", 1].equals(topics.loc["w_i", 2])
    choices = table(report, "training_choices").pivot(index=["input", "classifier"], columns="budget", values="f1")
    pd.testing.assert_frame_equal(choices, topics)


@pytest.mark.parametrize("budgets", [[0.25, 0.5, 1.0], [1.0, 2.0, 4.0]])
def test_a_model_passes_another_only_if_their_order_reverses(report, budgets):
    overtaken = Study({"profile": TINY, "budgets": [2]}).take("more-training", "overtaken")
    rows = {"slow": [0.1, 0.9, 0.5], "flat": [0.4, 0.0, 0.4], "best": [0.6, 0.1, 0.7], "tied": [0.4, 0.2, 0.3]}
    scores = pd.DataFrame(rows, budgets).rename_axis(index="budget", columns="model").stack()
    assert overtaken(scores.rename("r").reset_index(), "r") == ["slow passes flat", "slow passes tied"]


def test_leaving_out_rare_words_starts_from_table_1_and_loses_pairs(report):
    mean = table(report, "entity_table1_similarity").query("dataset == 'average' and model == 'rW2V'").iloc[0]
    rows = table(report, "training_rare_words").to_numpy()
    assert rows[0].tolist() == pytest.approx([3, mean["pearson"], mean["found"]])
    assert 0 < rows[1, 2] < rows[0, 2]


def test_less_text_trains_anew_and_all_of_it_gives_the_tables(report):
    sizes = table(report, "text_sizes")
    assert sizes["articles"].tolist() == [20, 40] and sizes["nodes"].diff()[1] > 0
    means = table(report, "text_scores").query("measure == 'Table 1 mean'")
    half, whole = (rows["own"] for _, rows in means.groupby("share"))
    tests = table(report, "text_tests").query("share == 1")
    front = table(report, "claim_tests").query("id > 'E' and id != 'E11'")
    assert tests["difference"].tolist() == pytest.approx(front["difference"].tolist(), nan_ok=True)
    assert half.tolist() != whole.tolist() and len(half) == 7


def test_glove_and_verse_take_their_own_seeds():
    trained = Study({"profile": TINY, "cheap_seeds": [0, 1, 7]}).take("entity-similarity", "trained")
    assert [name for name, runs in trained.items() if runs.seeds == [0, 1, 7]] == ["rGLV", "aGLV", "VRS"]
    assert trained["DW_id"].seeds == [0, 1]


def test_the_side_budget_shortens_every_variant_and_no_model_of_the_tables():
    trained, variants = Study({"profile": TINY, "side_budget": 0.5}).take("entity-similarity", "trained", "variants")
    assert (trained["aW2V"].model.epochs, trained["VRS"].model.steps) == (2, 40)
    assert {runs.model.steps for name, runs in variants.items() if name.startswith("VRS")} == {20}
    assert {runs.model.epochs for name, runs in variants.items() if not name.startswith("VRS")} == {1}
