"""The shipped notebooks, from their first cell to their last."""

import shutil
import subprocess
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from reports import TINY, assert_released_files, edited, record, run, table

import annovec as av
from annovec.cli import main
from annovec.evaluate.verdicts import VERDICTS
from annovec.io.files import PROJECT
from annovec.pipeline import Study
from annovec.pipeline.profiles import load_profile

HOSTILE = ["<script>alert(1)</script>", "$x$", "=SUM(A1)"]


def test_the_whole_reproduction_runs_on_tiny_data(tiny_report):
    assert {path.stem for path in tiny_report.glob("*.html")} == set(load_profile(TINY)["notebooks"])
    claims = table(tiny_report, "claims")
    assert claims["id"].tolist() == [f"E{at}" for at in range(1, 12)] + [f"A{at}" for at in range(1, 9)]
    assert set(claims["verdict"]) <= set(VERDICTS)
    for paper in (PROJECT / "data" / "reported").glob("*_[tf]*.csv"):
        assert set(pd.read_csv(paper)) - {"note"} <= set(table(tiny_report, paper.stem))
    assert set(table(tiny_report, "entity_table1_similarity")["model"]) == set(load_profile(TINY)["models"])
    assert len(table(tiny_report, "attr2vec_table1_topics").dropna(subset="f1")) == 21
    costs = table(tiny_report, "costs", index_col="model")
    scale = costs["core_hours_at_paper_budget"] / costs["core_hours"]
    assert scale[["VRS", "cnn_static"]].tolist() == pytest.approx([50_000 / 40 * 10 / 2, 100 * 3], rel=1e-3)
    assert record(tiny_report)["index"]["settings"]["attr_seeds"] == [0]
    assert not any("#fdf3d7;color" in path.read_text() for path in tiny_report.glob("*.html"))  # No page warns.


def test_the_front_page_runs_alone_with_other_parameters(tiny_report, tmp_path):
    alone = run(tmp_path, "index", "-p", "seeds=[1]")
    before, after = (table(folder, "claims", index_col="id")["difference"] for folder in (tiny_report, alone))
    assert before["E1"] != after["E1"] and before["A5"] == after["A5"]
    assert record(alone)["index"]["settings"]["seeds"] == [1]


def test_ten_identical_models_report_029_of_their_accuracy_when_counters_are_never_reset(tiny_report):
    never_reset = Study({"profile": TINY}).take("differences", "never_reset")
    assert never_reset([np.array([1, 0, np.nan])]) == pytest.approx(0.5 * 0.2929, abs=1e-4)


def test_the_attr2vec_candidate_has_every_setting_of_attr_model_but_the_size(tiny_report):
    given = {"dim": 8, "attr_model": {"dim": 16, "epochs": 3, "learning_rate": 0.05, "x_max": 100}}
    machine = Study({"profile": TINY} | given).take("beyond", "machine")
    assert machine.model == av.Attr2Vec(dim=8, epochs=3, learning_rate=0.05, x_max=100)


def test_the_attr2vec_candidate_weighs_a_word_against_a_name_as_the_other_models_do(tiny_report, news_corpus):
    text = news_corpus.sentences(entities=True)
    vectors = av.Attr2Vec(dim=4, epochs=1).fit(av.window_counts(news_corpus.sentences(), ["entity"], min_count=1))
    found = Study({"profile": TINY}).take("beyond", "entities_from_attributes")(vectors, text).vocabulary
    expected = dict(zip(text.vocabulary.keys, text.vocabulary.counts, strict=True))
    assert {"term", "person"} <= set(found.kinds)
    assert found.counts.tolist() == [expected.get(key, 0) for key in found.keys]


def test_a_whole_article_is_its_sentences_end_to_end(tiny_report, news_corpus):
    text = news_corpus.sentences()
    by_article = groupby(zip(text.documents, text, strict=True), key=lambda pair: pair[0])
    expected = [[word for _, sentence in group for word in sentence] for _, group in by_article]
    assert 1 < len(expected) < len(text)
    assert list(Study({"profile": TINY}).take("differences", "whole_articles")(text)) == expected


def test_the_desks_get_as_many_words_each_and_shuffling_keeps_the_articles(tiny_report):
    balanced = Study({"profile": TINY}).take("attr2vec-map", "balanced")
    news = pd.DataFrame({"text": [f"{at} " * (10 if at < 30 else 20) for at in range(300)]})
    news["topic"] = ["sport"] * 30 + ["world"] * 270
    true, shuffled = balanced(news, 0, False), balanced(news, 0, True)
    assert true["desk"].value_counts().to_dict() == {"sport": 30, "general": 15}
    assert (true["desk"] == "sport").equals(news["topic"][true.index] == "sport")
    assert true["text"].equals(shuffled["text"]) and not true["desk"].equals(shuffled["desk"])
    assert sorted(true["desk"]) == sorted(shuffled["desk"])


def test_your_corpus_runs_as_shipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["run", "your-corpus", "-p", "dim=16", "-p", "epochs=2"]) == 0
    assert "Corpus of 200 documents" in (tmp_path / "reports" / "mine-news-sample" / "index.html").read_text()


def test_your_corpus_skips_repeats_and_takes_its_own_sheet_back(tmp_path):
    stories = [f"Jane Miller sold {number} boats to Peter Smith.\nShare this on Facebook" for number in range(8)]
    pd.DataFrame({"text": stories}).to_csv(tmp_path / "a.csv", index=False)
    out, sheet = tmp_path / "report", tmp_path / "report" / "corrections.csv"

    def labels(*settings):
        listed = [f"corpus={tmp_path / 'a.csv'}", "dim=8", "epochs=1", *settings]
        assert main(["run", "your-corpus", *(part for one in listed for part in ("-p", one)), "--out", str(out)]) == 0
        return set(pd.read_csv(out / "tables" / "entities.csv")["label"])

    assert labels() == {"Jane Miller", "Peter Smith"}
    edited = sheet.read_text().replace("person/Peter_Smith,,", "person/Peter_Smith,drop,") + "Nobody,drop\n"
    sheet.write_text(edited)
    assert labels("skip_repeats=false") == {"Jane Miller", "Peter Smith", "Facebook"}
    assert sheet.read_text() == edited
    assert labels(f"corrections={sheet}") == {"Jane Miller"}
    assert "matches no entity" in (out / "your-corpus.html").read_text()
    assert pd.read_csv(sheet)["name"].tolist() == ["person/Peter_Smith", "Nobody", "person/Jane_Miller"]


def test_your_corpus_keeps_its_vectors_when_a_figure_fails(tmp_path):
    rows = {"text": ["Barack\r\nObama met Angela Merkel."] * 2, "spans": [[[0, 13, "PER"], [18, 31, "PER"]]] * 2}
    pd.DataFrame(rows).to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    settings = [f"-pcorpus={tmp_path / 'a.jsonl'}", "-pdim=8", "-pmin_count=1", "-pskip_repeats=false", "--out"]
    broken = edited("your-corpus", tmp_path, {"figures.lines(losses,": "figures.lines(None,"})
    assert main(["run", str(broken), *settings, str(tmp_path / "broken")]) == 2
    assert "Barack Obama" in av.Embeddings.load(tmp_path / "broken" / "vectors.parquet").vocabulary.labels
    assert main(["run", "your-corpus", *settings, str(tmp_path / "whole")]) == 0


def test_names_are_scored_against_a_labelled_file(tmp_path):
    words = "Angela/B-PER Merkel/I-PER left/O Paris/B-ORG for/O Berlin/B-LOC ./O  it/B-PER rained/O"
    (tmp_path / "gold.txt").write_text(words.replace(" ", "\n").replace("/", " "))
    assert main(["run", "name-quality", "-p", f"labelled={tmp_path / 'gold.txt'}", "--out", str(tmp_path / "out")]) == 0
    scores = pd.read_csv(tmp_path / "out" / "tables" / "name_scores.csv").iloc[0]
    assert list(scores[["precision", "recall", "F1", "right kinds"]]) == pytest.approx(
        [2 / 3, 1 / 2, 4 / 7, 2 / 3], 1e-4
    )


def test_the_speed_notebook_runs_without_peers(tmp_path):
    sizes = ["-p", "tiny=true", "-p", "rows=[skipgram, counts]", "-p", "stages=[linking]"]
    assert main(["run", "speed", *sizes, "--out", str(tmp_path)]) == 0
    assert_released_files(tmp_path, "speed")
    ratios = pd.read_csv(tmp_path / "tables" / "speed_ratios.csv")
    assert ratios["verdict"].tolist() == ["not timed"] * 2
    assert record(tmp_path)["speed"]["settings"]["walks"] == 2
    assert (ratios["our seconds"] > 0).all()


@pytest.mark.skipif(not shutil.which("make") or not (PROJECT / ".venv/.ready").exists(), reason="needs make's .venv")
def test_make_mine_takes_an_awkward_path_and_keeps_names_as_text(tmp_path):
    source, out = tmp_path / 'it\'s "my" $news {1}; `x`.csv', tmp_path / "report"
    texts = [f"[[{first}]] met [[{second}]] to talk about trade." for first in HOSTILE for second in HOSTILE]
    pd.DataFrame({"Body": [*texts, ""], "desk": "x"}).to_csv(source, sep=";", index=False)
    arguments = f"ARGS=-p wiki_links=true -p dim=16 -p epochs=3 --out {out}"
    command = ["make", "--old-file=.venv/.ready", "mine", f"CORPUS={source}", arguments]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_released_files(out, "your-corpus")
    page = (out / "your-corpus.html").read_text()
    assert page.count("<script") == page.count("</script") == 2  # The explorer's data and its code.
    assert "&lt;script&gt;" in page
    assert "http" not in page.replace("http://www.w3.org", "")
    assert "'=SUM(A1)" in pd.read_csv(out / "tables" / "entities.csv")["label"].tolist()
    assert av.Embeddings.load(out / "vectors.parquet")["$x$"].shape == (16,)
    done = subprocess.run(command[:3], cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode and "set the parameter corpus" in done.stderr
