import json
import os
import shutil
import subprocess

import nbformat
import pandas as pd
import pytest
from reports import TINY, assert_released_files

import annovec as av
from annovec.cli import main
from annovec.io.files import PROJECT
from annovec.study.claims import CLAIMS
from annovec.study.context import Study
from annovec.study.profile import MODELS, Profile

HOSTILE = ["<script>alert(1)</script>", "$x$", "=SUM(A1)"]


def test_the_whole_reproduction_runs_on_tiny_data(tmp_path):
    assert main(["run", "--profile", TINY, "--out", str(tmp_path), "-p", "seeds=[3, 4]"]) == 0
    assert {path.stem for path in tmp_path.glob("*.html")} == set(Profile.load(TINY).notebooks)
    claims = pd.read_csv(tmp_path / "tables" / "claims.csv")
    assert claims.iloc[:, 0].tolist() == list(CLAIMS)
    assert set(claims["verdict"]) <= {"holds", "contradicted", "inconclusive"}
    for paper in (PROJECT / "data" / "reported").glob("*_[tf]*.csv"):
        assert set(pd.read_csv(paper)) - {"note"} <= set(pd.read_csv(tmp_path / "tables" / paper.name))
    assert set(pd.read_csv(tmp_path / "tables" / "entity_table1_similarity.csv")["model"]) == set(MODELS)
    assert len(pd.read_csv(tmp_path / "tables" / "attr2vec_table1_topics.csv").dropna(subset=["f1", "paper"])) == 21
    assert len(list((tmp_path / "figures").glob("*_figure?_*.png"))) == 4
    costs = pd.read_csv(tmp_path / "tables" / "costs.csv", index_col="model")
    scale = costs["core_hours_at_paper_budget"] / costs["core_hours"]
    assert scale[["VRS", "cnn_static"]].tolist() == pytest.approx([50_000 / 40 * 10 / 2, 100 * 3], rel=1e-3)
    assert json.loads((tmp_path / "record.json").read_text())["notebooks"]["index"]["settings"]["seeds"] == [3, 4]


def test_the_speed_notebook_runs_without_peers(tmp_path):
    sizes = ["-p", "tiny=true", "-p", "rows=[skipgram, counts]", "-p", "stages=[linking]"]
    assert main(["run", "speed", *sizes, "--out", str(tmp_path)]) == 0
    assert_released_files(tmp_path, "speed")
    ratios = pd.read_csv(tmp_path / "tables" / "speed_ratios.csv")
    assert ratios["verdict"].tolist() == ["not timed"] * 2
    assert (ratios["our seconds"] > 0).all()


@pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="ANNOVEC_MIRROR is not set")
def test_the_annotation_notebook_shows_no_loss_of_quality(tmp_path):
    assert main(["run", "annotation-quality", "--out", str(tmp_path)]) == 0
    assert_released_files(tmp_path, "annotation-quality")
    linking, merging, dates = (
        pd.read_csv(tmp_path / "tables" / f"annotation_{name}.csv", index_col=[0, 1])
        for name in ("linking", "merging", "dates")
    )
    assert linking["precision"]["news-fair", "annovec"] >= 0.7
    assert linking["F1"]["news-fair", "annovec"] >= 0.47
    strings = merging["F1"]["news-fair", "exact string of our mentions"]
    assert merging["F1"]["news-fair", "our keys, with the table"] > strings
    assert dates["F1"]["tempeval-3", "annovec"] >= 0.8


def test_fusion_in_the_study_is_the_public_model():
    from annovec.study.beyond import candidates

    study = Study(TINY)
    public = av.Fusion(dim=study.profile.dim, **study.profile.fusion).fit(study.corpus, threads=1)
    assert (candidates(study, 0)["Fusion"].value.matrix == public.matrix).all()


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
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "http" not in page.replace("http://www.w3.org", "")
    assert "'=SUM(A1)" in pd.read_csv(out / "tables" / "entities.csv")["label"].tolist()
    assert av.Embeddings.load(out / "vectors.parquet")["$x$"].shape == (16,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "seed=1"], "Did you mean 'seeds'"),
        (["-p", "seeds=1"], "seeds must be list[int]"),
        (["-p", "kore=maybe"], "kore must be bool"),
        (["-p", "models={VRS: {step: 5}}"], "no Verse setting 'step'"),
        (["-p", "graph={window: -1}"], "window must be"),
        (["-p", "dim=0"], "dim must be"),
        (["-p", "seeds"], "NAME=VALUE"),
        (["--profile", "slow"], "full, longer, paper, quick"),
        (["table9"], "no notebook 'table9'"),
        (["your-corpus"], "set the parameter corpus"),
        (["your-corpus", "-p", "corpus=a.csv", "-p", "epochs=many"], "epochs must be"),
    ],
)
def test_a_bad_parameter_fails_before_any_work(arguments, message, tmp_path, capsys):
    assert main(["run", *arguments, "--out", str(tmp_path / "report")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "report").exists()


def test_a_failing_notebook_prints_its_message_and_leaves_the_report_alone(tmp_path, capsys):
    (tmp_path / ".annovec-report").touch()
    (tmp_path / "your-corpus.html").write_text("earlier")
    assert main(["run", "your-corpus", "-p", "corpus=nowhere.csv", "--out", str(tmp_path)]) == 2
    assert "nowhere.csv" in capsys.readouterr().err.splitlines()[-1]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        ".annovec-report": "",
        "your-corpus.html": "earlier",
    }


def test_a_misspelt_variable_is_caught_in_a_notebook_run_by_hand():
    with pytest.raises(ValueError, match="Did you mean 'seeds'"):
        Study.open({"profile": "quick", "sedes": [1], "In": [], "os": os})
    with pytest.raises(ValueError, match="list"):
        Study.open({"profile": "quick", "seeds": "[1, 2]"})


@pytest.mark.parametrize("path", sorted((PROJECT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_source_notebook_has_parameters_and_no_outputs(path):
    cells = nbformat.read(path, 4).cells
    assert sum("parameters" in cell.metadata.get("tags", []) for cell in cells) == 1
    assert not any(cell.get("outputs") for cell in cells)


def test_only_annotation_quality_is_left_out_of_quick():
    quick, full, paper = (Profile.load(name) for name in ("quick", "full", "paper"))
    assert set(full.notebooks) - set(quick.notebooks) == {"annotation-quality"}
    assert paper.model("VRS").steps == 50_000
