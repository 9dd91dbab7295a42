"""The starter table and the benchmarks. Our own output is scored here on the development sets only."""

import os
from dataclasses import replace

import pytest

from annovec.datasets import gold
from annovec.evaluate.mention_scores import linking
from annovec.study import annotation as study
from annovec.text.annotate import annotate

pytestmark = pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="ANNOVEC_MIRROR is not set")


@pytest.fixture(scope="module", autouse=True)
def scratch_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANNOVEC_DATA", str(tmp_path_factory.mktemp("data")))
        yield


def first_documents(benchmark, count):
    documents = benchmark.documents[:count]
    mentions = benchmark.mentions[benchmark.mentions["document"].isin(documents["id"])]
    return replace(benchmark, documents=documents, mentions=mentions)


def test_the_scorer_gives_ambiverse_its_known_score():
    benchmark = gold.linking("news-fair")
    score = linking(gold.ambiverse(), benchmark.mentions, benchmark.documents)
    assert score.total == 616
    assert score.f1 == pytest.approx(0.634, abs=0.003)


def test_the_starter_table_knows_the_usual_names(tmp_path):
    texts = ["Obama left the U.S. for Britain.", "The US is America.", "Voters in Georgia and Ohio agree."]
    keys = list(annotate(texts, tmp_path, "wikidata", workers=1).mentions()["key"])
    assert keys == ["person/Q76", *(f"location/Q{number}" for number in (30, 145, 30, 30, 1428, 1397))]


def test_errors_account_for_every_missed_name():
    done = study.run("reuters", first_documents(gold.linking("reuters-128"), 15))
    ours, ceiling = study.linking_scores(done).to_dict("records")
    errors = study.linking_errors(done)["mentions"].drop("linked where the gold has no id", errors="ignore")
    assert 0 < ours["recall"] <= ceiling["recall"]
    assert errors.sum() == round(ours["gold mentions"] * (1 - ours["recall"]))
    ours, _, strings, _ = study.merging_scores((done, done))["F1"]
    assert ours > strings


def test_dates_of_the_first_development_articles():
    benchmark = first_documents(gold.dating("aquaint"), 5)
    assert benchmark.mentions.iloc[0][["text", "id"]].tolist() == ["Friday", "1998-08-07"]
    done = study.run("aquaint", benchmark, None)
    assert study.date_scores(done)["F1"].item() >= 0.8
    assert study.date_errors(done)["mentions"].sum() < len(benchmark.mentions) / 2
