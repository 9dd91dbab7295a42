"""Stored results: resuming on another machine, redrawing, and saying where each number came from."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from reports import TINY, edited, record, run, table, written

import annovec as av
from annovec.cli import main
from annovec.datasets.news import news_articles, sample
from annovec.io.files import PROJECT, data_home
from annovec.pipeline import results

ENTITY_PAGES = ["entity-similarity", "entity-analogies", "entity-categories", "entity-neighbours"]


def new_machine(folder, monkeypatch, downloads=True):
    folder.mkdir()
    if downloads:
        (folder / "downloads").symlink_to(data_home() / "downloads")
    monkeypatch.setenv("ANNOVEC_DATA", str(folder))
    return folder / "work" / "steps"


def same_tables(first, second):
    names = [path.name for path in (first / "tables").iterdir() if path.name != "costs.csv"]
    assert names
    return [
        name for name in names if (first / "tables" / name).read_text() != (second / "tables" / name).read_text()
    ] == []


def test_a_killed_run_resumes_in_another_checkout_and_trains_only_what_is_missing(tiny_report, tmp_path, monkeypatch):
    steps, out = new_machine(tmp_path / "first", monkeypatch), tmp_path / "report"
    arguments = ["-m", "annovec", "run", *ENTITY_PAGES, "--profile", TINY, "--out"]
    command = psutil.Popen([sys.executable, *arguments, out], stderr=subprocess.DEVNULL)
    while len(list(out.glob("results/cosines-*"))) < 6:
        assert command.poll() is None
        time.sleep(0.01)
    for process in [command, *command.children(recursive=True)]:
        process.kill()
    command.wait()
    assert not (out / "entity-similarity.html").exists()

    checkout = tmp_path / "checkout"
    for part in ("lib", "notebooks", "data/reported", "data/entities"):  # Compiled kernels come along, to save time.
        shutil.copytree(PROJECT / part, checkout / part)
    shutil.copy(PROJECT / "data" / "sources.yml", checkout / "data")
    stored = {path.name: path.read_bytes() for path in (out / "results").glob("*.npz")}
    resumed = checkout / "report"
    shutil.copytree(out / "results", resumed / "results")
    steps = new_machine(tmp_path / "second", monkeypatch)
    environment = os.environ | {"PYTHONPATH": str(checkout / "lib")}
    subprocess.run([sys.executable, *arguments, resumed, "--resume"], env=environment, check=True)

    assert same_tables(resumed, tiny_report)
    assert all((resumed / "results" / name).read_bytes() == content for name, content in stored.items())
    pages = record(resumed)
    whole = set.intersection(*(set(pages[name]["runs"]["reused"]) for name in ENTITY_PAGES))
    assert 4 <= len(whole) < 14
    # The tables need 14 runs, E11 another 10 and the curves 7. The kill may have cut one result short.
    assert 31 - len(whole) - 1 <= len(list(steps.glob("fit-*.json"))) <= 31 - len(whole)
    assert (
        f"{len(pages['entity-analogies']['runs']['reused'])} reused" in (resumed / "entity-analogies.html").read_text()
    )


def test_a_redraw_needs_the_results_alone(tiny_report, tmp_path, monkeypatch):
    steps, out = new_machine(tmp_path / "data", monkeypatch, downloads=False), tmp_path / "report"
    shutil.copytree(tiny_report / "results", out / "results")
    run(out, "--redraw")
    assert same_tables(tiny_report, out)
    assert table(out, "costs").equals(table(tiny_report, "costs"))
    assert all(
        path.read_bytes() == (out / "figures" / path.name).read_bytes() for path in tiny_report.glob("figures/*")
    )
    assert {path.name.partition("-")[0] for path in steps.iterdir()} == {"clusters"}
    assert not (tmp_path / "data" / "downloads").exists()
    assert {status for page in record(out).values() for status in page["runs"]} == {"reused", "reused values"}


def test_the_results_hold_no_text_of_the_corpus(tiny_report):
    stored = " ".join(repr(results.read(path)) for path in tiny_report.glob("results/*.npz"))
    assert "Barack" in stored
    assert not any(text[20:50] in stored for text in sample(news_articles(), 40)["text"] if len(text) > 50)


def test_a_redraw_names_the_runs_that_are_missing(tiny_report, tmp_path):
    out = shutil.copytree(tiny_report, tmp_path / "report")
    for path in out.glob("results/wordsim-*"):
        path.write_bytes(path.read_bytes()[:50])
    run(out, "entity-analogies", "attr2vec-similarity", "index", "--redraw", "-p", "seeds=[0, 1, 2]")
    name = "entity_table2_analogy"
    assert table(out, name).equals(table(tiny_report, name))
    assert "Missing: rW2V (seed 2), rGLV (seed 2)" in (out / "entity-analogies.html").read_text()
    assert "runs that it needs are missing" in (out / "attr2vec-similarity.html").read_text()
    assert set(table(tiny_report, "claims")["id"]) - set(table(out, "claims")["id"]) == {"A6"}
    assert "attr2vec (seed 0)" in record(out)["index"]["runs"]["missing"]
    assert ". It is unfinished" in (out / "index.html").read_text()
    assert ". It is unfinished" not in (tiny_report / "index.html").read_text()
    assert not (out / "README.md").exists()  # The old one has a verdict on A6.
    assert table(out, "budget", index_col="what").loc["entity paper: runs of rW2V", "ours"] == 2
    assert table(out, "costs", index_col="model").loc["rW2V", "runs"] == 2


def test_only_a_redraw_uses_results_of_other_code_and_it_says_so(tiny_report, tmp_path):
    out = shutil.copytree(tiny_report, tmp_path / "report")
    notebook = edited("attr2vec-similarity", tmp_path, {"cosine=cosines(": "cosine=-cosines("})
    before = table(out, "attr2vec_figure3_auc")["pr_auc"]
    assert table(run(out, notebook, "--redraw"), "attr2vec_figure3_auc")["pr_auc"].equals(before)
    assert "2 stored by other code than today's" in (out / "attr2vec-similarity.html").read_text()
    assert (table(run(out, notebook, "--resume"), "attr2vec_figure3_auc")["pr_auc"] - before).abs().min() > 0
    assert len(list(out.glob("results/wordsim-*"))) == 2


def test_a_plain_run_trains_anew_and_says_how_far_it_lies_from_the_stored_results(tiny_report, tmp_path):
    out = shutil.copytree(tiny_report, tmp_path / "report")
    path = next(out.glob("results/wordsim-*"))
    pairs, seconds = results.read(path)
    path.write_bytes(
        results.encode(pairs.assign(cosine=pairs["cosine"] + np.resize([0.25, -0.25], len(pairs))), seconds)
    )
    assert same_tables(run(out, "attr2vec-similarity"), tiny_report)
    entry = record(out)["attr2vec-similarity"]
    assert (list(entry["runs"]), entry["moved"]) == (["new"], pytest.approx({"wordsim": 0.25}))
    assert "wordsim 0.25" in (out / "attr2vec-similarity.html").read_text()
    assert not (out / "results" / "files.json").exists()


def test_a_redraw_does_without_the_user_s_corpus(tmp_path, monkeypatch, capsys):
    (tmp_path / "news.csv").write_text("text\nOne.\nTwo.\n")
    study = "from annovec.pipeline import Step, Study\nstudy = Study(globals())"
    count = "print('counted', study.result(Step(len, study.corpus(corpus).documents)))"
    notebook = written(
        tmp_path / "own.ipynb", f"profile = 'quick'\ncorpus = {str(tmp_path / 'news.csv')!r}", study, count
    )
    assert main(["run", str(notebook), "--redraw", "--out", str(tmp_path / "report")]) == 2
    assert "nothing to redraw" in capsys.readouterr().err
    out = run(tmp_path / "report", notebook, profile="quick")
    (tmp_path / "news.csv").unlink()
    new_machine(tmp_path / "data", monkeypatch)
    assert "counted 2" in (run(out, notebook, "--redraw", profile="quick") / "own.html").read_text()
    assert main(["run", str(notebook), "--out", str(out)]) == 2


def test_a_redrawn_page_keeps_to_one_thread_and_one_process(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    study = "from annovec.pipeline import Step, Study\nStudy(globals()).result(Step(len, 'one'))"
    threads = "import threadpoolctl\nprint('at most', max(p['num_threads'] for p in threadpoolctl.threadpool_info()))"
    workers = "from annovec.runtime.parallel import cores\nprint('workers', cores())"
    notebook = written(tmp_path / "own.ipynb", "profile = 'quick'", study, threads, workers)
    out = run(tmp_path / "report", notebook, profile="quick")
    page = (run(out, notebook, "--redraw", profile="quick") / "own.html").read_text()
    assert "at most 1" in page and "workers 1" in page


def test_a_value_comes_back_as_it_was_stored():
    frame = pd.DataFrame({"name": ["a", "null"], "score": [0.1, np.nan], "flag": [True, False]}, [3, 7])
    value, seconds = results.decode(results.encode({("a", 1): [frame, None, np.float16([1, np.nan])]}, {"run": 2.5}))
    ((name, (stored, nothing, array)),) = value.items()
    pd.testing.assert_frame_equal(stored, frame)
    assert (name, nothing, array.dtype, seconds) == (("a", 1), None, np.float16, {"run": 2.5})
    with pytest.raises(av.InputError, match="not a Embeddings"):
        results.encode(av.Embeddings(["a"], [[1]]), {})
