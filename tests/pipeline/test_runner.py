"""`annovec run` runs the file that it is given, and shows the values that were used."""

import html
import json

import nbformat
import papermill
import pytest
from reports import NOTEBOOKS, TINY, edited, record, run, written

from annovec.cli import main
from annovec.datasets import sources
from annovec.pipeline import Study, notebooks, profiles

SHIPPED = sorted(NOTEBOOKS.glob("*.ipynb"))


def test_a_user_s_own_notebook_runs_with_its_parameters_and_its_modules(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "helper.py").write_text("UNIT = 'km'")
    written(
        tmp_path / "work" / "my trip.ipynb",
        "far = 1  # é\nlegs = 1 + 1",
        "import helper\nprint(far * legs, helper.UNIT)",
    )
    monkeypatch.chdir(tmp_path)
    assert main(["run", "work/my trip.ipynb", "-p", "far=21"]) == 0
    page = (tmp_path / "reports" / "my trip" / "index.html").read_text()
    assert "42 km" in page and "far = 21  # é" in page
    assert record(tmp_path / "reports" / "my trip")["my trip"]["settings"] == {"far": 21, "legs": 2}


def test_a_page_shows_the_profile_s_values_and_no_path(tiny_report):
    page = html.unescape((tiny_report / "entity-analogies.html").read_text())
    assert "profile = 'tiny.yml'" in page and "dim = 16" in page and "documents = 40  # a number" in page
    assert "'walks': 4" in page
    assert not any(TINY in path.read_text() for path in [*tiny_report.glob("*.html"), tiny_report / "record.json"])


def test_a_value_saved_in_the_cell_is_used_and_recorded(tmp_path):
    (tmp_path / "news.csv").write_text("text\n" + "Angela Merkel met Barack Obama in Berlin.\n" * 3)
    notebook = edited("your-corpus", tmp_path, {"epochs = None": "epochs = 26"})
    entry = record(run(tmp_path / "report", notebook, "-p", f"corpus={tmp_path / 'news.csv'}", "-p", "dim=16"))[
        "your-corpus"
    ]
    assert (entry["settings"]["epochs"], entry["settings"]["corpus"]) == (26, "news.csv")
    assert entry["models"] == ["Fusion(dim=16, epochs=26, steps=None, min_count=1, graph_share=0.5)"]
    assert "epochs=26" in (tmp_path / "report" / "index.html").read_text()


def test_an_edit_in_a_notebook_that_another_takes_from_is_recorded_for_both(tmp_path):
    edited("entity-similarity", tmp_path, {'"min_weight": 0.3': '"min_weight": 0.5'})
    out = run(tmp_path / "report", edited("corpus", tmp_path, {}), "-p", "graph={window: 2}")
    expected = {"window": 2, "term_weight": "inverse", "min_count": 5, "min_weight": 0.5}
    assert record(out)["corpus"]["settings"]["graph"] == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "seed=1"], "Did you mean 'seeds'"),
        (["-p", "seeds=1"], "seeds must be list[int]"),
        (["-p", "seeds=[1, 1]"], "none twice"),
        (["-p", "attr_seeds=[-1]"], "A seed must be"),
        (["-p", "kore=maybe"], "kore must be bool"),
        (["-p", "models={VRS: {step: 5}}"], "no Verse setting 'step'"),
        (["-p", "models={VRX: {steps: 5}}"], "Did you mean 'VRS'"),
        (["-p", "fusion={step: 5}"], "no Fusion setting 'step'"),
        (["-p", "graph={window: -1}"], "window must be"),
        (["-p", "dependencies={min_cont: 1}"], "Did you mean 'min_count'"),
        (["-p", "dim=0"], "dim must be"),
        (["-p", "other_dim=0"], "dim must be"),
        (["-p", "budgets=[0]"], "A budget must be"),
        (["-p", "cnn_epochs=0"], "cnn_epochs must be"),
        (["-p", "topic_task=news"], "topic_task must be"),
        (["-p", "category_sets=[Towns]"], "'Towns' is not a file, or a test set among"),
        (["-p", "corpus=nowhere.csv"], "'nowhere.csv' is not a file"),
        (["-p", "seeds"], "NAME=VALUE"),
        (["--profile", "slow"], "full, longer, paper, quick"),
        (["table9"], "no notebook 'table9'"),
        (["elsewhere/corpus.ipynb"], "no notebook at"),
        (["your-corpus", "-p", "corpus="], "set the parameter corpus"),
        (["your-corpus", "-p", "corpus=a.csv", "-p", "epochs=many"], "epochs must be"),
        (["your-corpus", "-p", "wiki_links=maybe"], "wiki_links must be bool"),
        (["speed", "-p", "seeds=many"], "seeds must be int"),
    ],
)
def test_a_bad_parameter_fails_before_any_work(arguments, message, tmp_path, capsys):
    assert main(["run", *arguments, "--out", str(tmp_path / "report")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize("name", ["entity-similarity", "your-corpus"])
def test_a_stray_parameter_is_refused(name, tmp_path, capsys):
    notebook = edited(name, tmp_path, {"dim = 100": "dim = 100\nwindow = 2"})
    assert main(["run", str(notebook), "--out", str(tmp_path / "report")]) == 2
    assert "Nothing uses window" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [("text", "is not a notebook"), ("1 / 0", "cell that starts with `1 / 0`. ZeroDivisionError")],
)
def test_a_broken_notebook_gets_a_message(content, message, tmp_path, capsys):
    notebook = written(tmp_path / "own.ipynb", "", content)
    if content == "text":
        notebook.write_text(content)
    assert main(["run", str(notebook), "--out", str(tmp_path / "report")]) == 2
    assert message in capsys.readouterr().err


def test_a_failing_notebook_prints_its_message_and_leaves_the_report_alone(tmp_path, capsys):
    (tmp_path / ".annovec-report").touch()
    (tmp_path / "your-corpus.html").write_text("earlier")
    assert main(["run", "your-corpus", "-p", "corpus=nowhere.csv", "--out", str(tmp_path)]) == 2
    assert "nowhere.csv" in capsys.readouterr().err.splitlines()[-1]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        ".annovec-report": "",
        "your-corpus.html": "earlier",
    }


def test_plain_papermill_refuses_a_misspelt_parameter(tmp_path):
    with pytest.raises(papermill.PapermillExecutionError, match="Did you mean 'documents'"):
        source = nbformat.read(NOTEBOOKS / "corpus.ipynb", 4)
        papermill.execute_notebook(source, None, {"documnts": 4}, cwd=tmp_path, progress_bar=False)


def test_a_profile_replaces_the_values_that_are_left_as_they_are():
    namespace = {
        "profile": "full",
        "seeds": [0, 1, 2],
        "dim": 50,
        "other_dim": None,
        "models": {"VRS": {"negatives": 3}},
    }
    Study(namespace)
    assert [namespace[name] for name in ("seeds", "dim", "other_dim")] == [[0, 1, 2, 3, 4], 50, 48]
    assert (namespace["models"]["VRS"]["negatives"], namespace["models"]["VRS"]["steps"]) == (3, 3000)
    with pytest.raises(ValueError, match="list"):
        Study({"profile": "quick", "seeds": "[1, 2]"})


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_source_notebook_shows_the_defaults_and_has_no_outputs(path):
    cells = json.loads(path.read_text())["cells"]
    assert sum("parameters" in cell["metadata"].get("tags", []) for cell in cells) == 1
    assert not any(cell.get("outputs") for cell in cells)
    if "profile" in (shown := notebooks.parameters_of(path)):
        assert profiles.changes(shown, profiles.defaults()) == {"profile": "quick"}


def test_only_annotation_quality_is_left_out_of_quick():
    quick, full, paper = map(profiles.load_profile, ("quick", "full", "paper"))
    assert set(full["notebooks"]) - set(quick["notebooks"]) == {"annotation-quality"}
    assert paper["models"]["VRS"]["steps"] == 50_000


def test_values_mean_what_they_look_like(tmp_path):
    typed = {"date": "False", "id": "false", "text": "2016", "by": "2016", "aliases": "None", "rate": "1e-4"}
    notebook = written(tmp_path / "a.ipynb", "\n".join(f"{name} = 0" for name in typed))
    assert main(["run", str(notebook), "--out", str(tmp_path / "out"), *(f"-p{n}={v}" for n, v in typed.items())]) == 0
    assert list(record(tmp_path / "out")["a"]["settings"].values()) == [False, False, "2016", "2016", None, 0.0001]
    (tmp_path / "mine.yml").write_text("models: {rW2V: {subsample: 1e-4, learning_rate: 2.5E2}}")
    settings = profiles.load_profile(str(tmp_path / "mine.yml"))["models"]["rW2V"]
    assert (settings["subsample"], settings["learning_rate"]) == (0.0001, 250)


def test_a_table_goes_when_its_page_no_longer_makes_it(tmp_path):
    start = "import pandas as pd\nfrom annovec.pipeline import Study\nreport = Study(globals()).report"
    for page, tables in (("a", ["old", "shared"]), ("b", ["shared"]), ("a", ["new"])):
        notebook = written(
            tmp_path / f"{page}.ipynb", "", start, *(f"report.table({n!r}, pd.DataFrame())" for n in tables)
        )
        assert main(["run", str(notebook), "--out", str(tmp_path / "out")]) == 0
        (tmp_path / "out" / "tables" / "mine.csv").touch()
    assert {path.stem for path in (tmp_path / "out" / "tables").iterdir()} == {"new", "shared", "mine"}


def test_the_full_profile_names_every_source_before_its_first_step(tmp_path, monkeypatch):
    asked = []

    def stop(names):
        asked.extend(names)
        raise OSError

    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "fetch_all", stop)
    assert main(["run", "--profile", "full", "--out", str(tmp_path / "out")]) == 2
    assert set(sources.sources()) - set(asked) == {"news-articles", "conll-2020"}  # Those of quick and name-quality.
    assert not list(tmp_path.iterdir())
