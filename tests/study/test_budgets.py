from pathlib import Path

import pytest

from annovec.study import attributes, differences, entity
from annovec.study.context import Study

TINY = str(Path(__file__).with_name("tiny.yml"))


@pytest.mark.parametrize(("budget", "epochs", "walks"), [(1, 2, 8), (2, 4, 8), (0.5, 1, 8), (0.25, 2, 2)])
def test_deepwalk_takes_fewer_walks_only_for_part_of_an_epoch(budget, epochs, walks):
    study = Study(TINY, models={"DW_id": {"epochs": 2, "walks": 8}})
    model = study.entity_model("DW_id", 0, budget).arguments[0]
    assert (model.epochs, model.walks) == (epochs, walks)


def test_the_attr2vec_curves_pass_through_the_tables():
    study = Study(TINY, budgets=[3], attr_seeds=[0])
    f1 = attributes.topic_curves(study).pivot(index=["input", "classifier"], columns="budget", values="f1")
    table = attributes.table1(study).set_index(["input", "classifier"])["f1"]
    assert f1[1].tolist() == pytest.approx(table[f1.index].tolist())
    assert f1[1]["w_r+p_r"].tolist() == f1[3]["w_r+p_r"].tolist()
    areas = attributes.area_curves(study).pivot(index="model", columns="budget", values="pr_auc")
    assert areas[1].to_dict() == pytest.approx(attributes.figure3(study)[0].set_index("model")["pr_auc"].to_dict())


def test_a_budget_lengthens_the_training_of_a_classifiers_vectors():
    run = attributes.topic_grid(Study(TINY), budget=3)["w_i+p_i", "cnn_static"][0]
    assert [vectors.arguments[0].epochs for vectors in run.arguments[1:]] == [6, 6]
    assert run.options["epochs"] == 1


def test_the_entity_curves_pass_through_the_tables():
    study = Study(TINY, budgets=[2, 0.5], seeds=[0])
    means = entity.table1(study).query("dataset == 'average'")
    assert entity.curves(study).query("budget == 1")["pearson"].tolist() == pytest.approx(means["pearson"].tolist())
    google = entity.table2(study).query("formula == 'b-a+x' and variant == 'normal' and dataset == 'GA'")
    curves = entity.analogy_curves(study).query("budget == 1 and questions == 'GA, normal'")
    for column in ("accuracy", "shared"):
        assert curves[column].tolist() == pytest.approx(google[column].tolist())


def test_leaving_out_rare_words_starts_from_table_1_and_loses_pairs():
    study = Study(TINY, seeds=[0])
    mean = entity.table1(study).query("dataset == 'average' and model == 'rW2V'").iloc[0]
    rows = differences.without_rare_words(study, (6,)).to_numpy()
    assert rows[0].tolist() == pytest.approx([3, mean["pearson"], mean["found"]])
    assert 0 < rows[1, 2] < rows[0, 2]
