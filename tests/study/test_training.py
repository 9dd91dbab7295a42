import pandas as pd
import pytest
from reports import TINY, assert_released_files

from annovec.cli import main
from annovec.study import attributes, claims, differences, entity, training
from annovec.study.context import Study
from annovec.study.profile import MODELS


def test_a_budget_lengthens_every_vector_model_and_nothing_else():
    study = Study(TINY, seeds=[5, 6])
    longer = training.scaled(study, 3)
    for name, (run,) in longer.entity_grid().items():
        before, after = vars(study.profile.model(name)), vars(run.arguments[0])
        length = "steps" if name == "VRS" else "epochs"
        assert after == before | {length: 3 * before[length]}
        assert run.arguments[2] == 5
    (run,) = attributes.topic_grid(longer)["w_i+p_i", "cnn_static"]
    assert [vectors.arguments[0].epochs for vectors in run.arguments[1:]] == [6, 6]
    assert run.options["epochs"] == 1
    assert study.profile == Study(TINY, seeds=[5, 6]).profile


def test_the_curves_pass_through_the_tables_and_the_verdicts(tmp_path):
    assert main(["run", "more-training", "--profile", TINY, "--out", str(tmp_path), "-p", "budgets=[2]"]) == 0
    assert_released_files(tmp_path, "more-training")
    scores, topics, tests = (
        pd.read_csv(tmp_path / "tables" / f"training_{name}.csv") for name in ("entity", "topics", "tests")
    )
    study = Study(TINY, seeds=[0])
    ours, more = (scores[scores["budget"] == at].set_index(["measure", "model"])["own"] for at in (1, 2))
    means = entity.table1(study).query("dataset == 'average'")["pearson"]
    assert ours["Table 1 mean"].tolist() == pytest.approx(means.tolist(), rel=1e-4)
    assert (ours["Table 1 mean"] != more["Table 1 mean"]).all()
    places = entity.table2(study).query("formula == 'b-a+x' and dataset == 'locations'").set_index(["model", "variant"])
    expected = [places["accuracy"][name, "normal" if name.startswith("r") else "typed"] for name in MODELS]
    assert ours["location analogies"].tolist() == pytest.approx(expected, rel=1e-4, nan_ok=True)
    assert topics.query("budget == 1")["f1"].tolist() == pytest.approx(
        attributes.table1(study)["f1"].tolist(), rel=1e-4
    )
    front = claims.decide(study)[1].query("id not in ['E11', 'A7', 'A8']")
    columns = ["id", "test", "verdict"]
    assert tests.query("budget == 1")[columns].to_numpy().tolist() == front[columns].to_numpy().tolist()


def test_a_model_passes_another_only_if_their_order_reverses():
    rows = {"slow": [0.9, 0.1, 0.5], "flat": [0.0, 0.4, 0.4], "best": [0.1, 0.6, 0.7], "tied": [0.2, 0.4, 0.3]}
    scores = pd.DataFrame(rows, [0.5, 1.0, 4.0]).rename_axis(index="budget", columns="model").stack()
    assert training.overtaken(scores.rename("r").reset_index(), "r") == ["slow passes flat", "slow passes tied"]


def test_leaving_out_rare_words_starts_from_table_1_and_loses_pairs():
    study = Study(TINY, seeds=[0])
    mean = entity.table1(study).query("dataset == 'average' and model == 'rW2V'").iloc[0]
    rows = differences.without_rare_words(study, (6,)).to_numpy()
    assert rows[0].tolist() == pytest.approx([3, mean["pearson"], mean["found"]])
    assert 0 < rows[1, 2] < rows[0, 2]
