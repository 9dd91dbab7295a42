"""The cache must neither serve a stale value nor compute again without a reason."""

import importlib
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reports import live_kernel

import annovec as av
from annovec.datasets import benchmarks
from annovec.evaluate.comparisons import Categories
from annovec.pipeline import Run, Step, Study, keys, notebooks
from annovec.pipeline.fitting import Fitted
from annovec.pipeline.inputs import CorpusStep
from annovec.pipeline.steps import freeze, values
from annovec.runtime import parallel


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path / "data"))


def key(*call, **options):
    return freeze([Step(*call, **options)])[0].key


def cell(source, namespace=None):
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    for statement in notebooks.statements(source):
        exec(statement.code, namespace)
    return namespace


def noisy(value):
    """Its second part shows whether it ran again."""
    return value, os.urandom(8)


def test_a_step_runs_once_and_again_when_an_input_changes():
    first, again, other = (Step(noisy, Step(noisy, value)).value for value in (10, 10, 20))
    assert first == again != other


def test_a_key_covers_settings_seed_and_data():
    def of(dim=8, seed=0, data="x"):
        return freeze(Fitted(av.Word2Vec(dim), [[data]], [seed]))[0].key.recipe

    assert len({of(), of(), of(dim=9), of(seed=1), of(data="y")}) == 4


@pytest.mark.parametrize(
    "source",
    [
        "def f(x):\n    return x + NUMBER",
        "def g(x):\n    return x + NUMBER\ndef f(x):\n    return g(x)",
        "SHIFT = NUMBER\ndef f(x):\n    return x + SHIFT",
        "SHIFT = {'by': [NUMBER]}\ndef g():\n    return SHIFT['by'][0]\nf = lambda x: x + g()",
        "def f(x, by=NUMBER):\n    return x + by",
        "def make(by):\n    return lambda x: x + by\nf = make(NUMBER)",
        "import functools, operator\nf = functools.partial(operator.add, NUMBER)",
        "def f(x):\n    return sum(x + NUMBER for _ in range(1))",
        "def f(x, more=True):\n    return f(x + NUMBER, False) if more else x",
        "class A:\n    by = NUMBER\n    def f(self, x):\n        return x + self.by\nf = A().f",
        "class A:\n    @property\n    def by(self):\n        return NUMBER\nclass B(A):\n    def __call__(self, x):\n"
        "        return x + self.by\nf = B()",
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n    def f(self, x): return x + NUMBER\nf = A().f",
        "import functools\n@functools.cache\ndef g():\n    return NUMBER\ndef f(x):\n    return x + g()",
        "import numba\n@numba.njit\ndef g(x):\n    return x + NUMBER\ndef f(x):\n    return g(x)",
    ],
)
def test_code_that_is_redefined_in_a_cell_runs_again(source):
    assert [Step(cell(source.replace("NUMBER", str(by)))["f"], 10).value for by in (1, 2)] == [11, 12]
    assert len({key(cell(source.replace("NUMBER", "1"))["f"], 10) for _ in range(2)}) == 1


def test_a_step_that_was_declared_earlier_sees_a_later_change():
    namespace = cell("def g():\n    return 1\ndef f(numbers):\n    return g() + sum(numbers)")
    step = Step(namespace["f"], numbers := [10])
    assert step.value == 11
    cell("def g():\n    return 2", namespace)
    numbers.append(100)
    assert step.value == 112


def test_docstrings_comments_and_layout_in_a_cell_do_not_count():
    plain = "class A:\n    def f(self, x):\n        if x:\n            return round(x, ndigits=1)\n        return 'a'"
    noted = plain.replace("A:", 'A:\n    "Doc."').replace("x):", 'x):\n\n        """Doc."""  # and a comment')
    assert key(cell(plain)["A"]().f, 1) == key(cell("\n\n" + noted.replace("x, n", "\n x,\n n"))["A"]().f, 1)


def test_a_cell_s_key_covers_the_library_code_that_it_reaches():
    for source in (
        "import annovec as av\ndef f():\n    return av.evaluate.similarity",
        "def f():\n    from annovec.evaluate import similarity\n    return similarity",
    ):
        library = freeze([Step(cell(source)["f"])])[0].library
        assert "annovec.evaluate.word_pairs" in library and "annovec.models.glove" not in library


def test_a_module_of_the_user_s_is_run_as_it_is_now_by_the_workers_too(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for by in (1, 22):
        (tmp_path / "my_steps.py").write_text(f"def f(x):\n    return x + {by}\n")
        importlib.invalidate_caches()
        module = importlib.reload(importlib.import_module("my_steps"))
        assert values(Step(module.f, x) for x in (100, 200)) == [100 + by, 200 + by]


def test_workers_that_are_already_running_follow_a_change_of_the_cache_s_folder(tmp_path, monkeypatch):
    for name in ("first", "second"):
        monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path / name))
        assert values(Step(abs, number) for number in (-1, -2)) == [1, 2]
        assert len(list((tmp_path / name).glob("work/steps/*.json"))) == 2


@pytest.mark.parametrize("wrap", [np.copy, pd.Series, pd.DataFrame, lambda row: av.Embeddings(["a"], [row])])
def test_a_change_in_the_middle_of_a_large_array_counts(wrap):
    row = np.zeros(100_000)
    before = key(len, wrap(row))
    assert key(len, wrap(row)) == before
    row[50_000] = 1e-9
    assert key(len, wrap(row)) != before


def test_values_that_only_look_alike_have_different_keys():
    alike = [1, 1.0, True, "1", [1], (1,), {1}, {1: 2}, {1: 2, 3: 4}, {3: 4, 1: 2}, np.ones(1), np.ones((1, 1)), None]
    assert len({key(repr, value) for value in alike}) == len(alike)
    one = ["x"]
    assert key(len, [one, one]) == key(len, [["x"], ["x"]])


@pytest.mark.parametrize("spelling", [Path, str])
def test_a_data_file_counts_by_its_content(spelling, tmp_path):
    step = Step(np.loadtxt, spelling(file := tmp_path / "numbers.txt"))
    for number in (1, 2):
        file.write_text(str(number))
        assert step.value == number
    moved = shutil.copy(file, tmp_path / "elsewhere.txt")
    assert key(len, Path(moved)) == key(len, file)


def test_a_file_that_changes_after_the_key_was_taken_is_not_stored_under_that_key(tmp_path):
    (file := tmp_path / "numbers.txt").write_text("1")
    (job,) = freeze([Step(np.loadtxt, file)])
    file.write_text("2")
    with pytest.raises(av.InputError, match="numbers.txt changed"):
        job.get()


def test_an_edit_to_our_entity_sets_is_scored_again(tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 1)  # A worker would not see the other folder.
    (folder := tmp_path / "sets").mkdir()
    for module in (benchmarks, keys):
        monkeypatch.setattr(module, "OUR_SETS", folder)
    study, vectors = Study({}), av.Embeddings(list("abcde"), np.eye(5))
    for labels in ("abc", "abcd"):
        (folder / "cities.tsv").write_text("label\tcategory\n" + "".join(f"{x}\t{x > 'a'}\n" for x in labels))
        scores = study.score({"mine": study.vectors(vectors)}, Categories, ["NewsCities"])
        assert set(scores.table()["found"]) == {len(labels)}
        assert Step(av.evaluate.categorization, vectors, "NewsCities").value.found == len(labels)


SCRIPT = """
import sys, pathlib, annovec as av
from annovec.pipeline.inputs import CorpusStep
from annovec.pipeline.steps import Step, freeze
from annovec.pipeline.fitting import Fitted
from annovec.runtime.fingerprint import code_digest
from annovec.vectors.vocabulary import term_key

def report():
    news = CorpusStep("news-articles")
    runs = [*Fitted(av.Word2Vec(), news.sentences(), [0]), *Fitted(av.Word2Vec(), news.sentences(True), [0])]
    print(code_digest("annovec.text.parse"), *(job.key.local for job in freeze(runs)), Step(term_key, "A").value)

report()
for file, old, new in eval(sys.argv[1]):
    path = pathlib.Path(av.__file__).parent / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
try:
    report()
except av.InputError as error:
    print(error)
"""


def test_edits_to_the_library_count_when_they_can_change_an_answer(tmp_path):
    library = tmp_path / "lib" / "annovec"
    shutil.copytree(Path(av.__file__).parent, library, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(benchmarks.OUR_SETS, tmp_path / "data" / "entities")
    shutil.copy(benchmarks.OUR_SETS.parent / "sources.yml", tmp_path / "data")

    def python(*edits):
        environment = os.environ | {"PYTHONPATH": str(library.parent)}
        done = subprocess.run(
            [sys.executable, "-c", SCRIPT, repr(edits)], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    boundary = "def _last_boundary(text: str, start: int) -> int:"
    first, after_styling = python(
        ("text/parse.py", boundary, f'{boundary}\n    """A new docstring."""  # and a comment'),
        ("models/word2vec.py", "Skip-gram or CBOW.", "Either."),
        ("report/page.css", "16px", "17px"),
        ("report/figures.py", "#0072b2", "#000000"),
    )
    restarted, live = python(("text/names/merging.py", "\ndef merge(", "\nEDITED = 1\ndef merge("))
    assert first == after_styling == restarted
    assert "merging.py was edited after Python loaded it. Restart the kernel" in live

    relinked, live = python(("vectors/vocabulary.py", ".lower()", ".upper()"))
    assert [a == b for a, b in zip(first.split(), relinked.split(), strict=True)] == [True, True, False, True]
    assert "vocabulary.py was edited" in live
    assert (first[-1], python()[0][-1]) == ("a", "A")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:20] + b"?" + data[21:]]
)
@pytest.mark.parametrize("files", ["noisy-*[!n]", "noisy-*.json"])
def test_a_damaged_entry_is_computed_again(damage, files, tmp_path):
    before = Step(noisy, "some text that is long enough").value
    (path,) = (tmp_path / "data" / "work" / "steps").glob(files)
    path.write_bytes(damage(path.read_bytes()))
    after = Step(noisy, "some text that is long enough").value
    assert after[0] == before[0] and after[1] != before[1]


@pytest.mark.parametrize("files", ["**/*", "corpora/*/tokens/*", "corpora/*/mentions/*"])
def test_a_damaged_corpus_in_the_cache_is_made_again(files, tmp_path):
    news = CorpusStep(Step(av.read_documents, ["Angela Merkel visited Paris."]))
    assert len(news.value) == 1
    for path in (tmp_path / "data" / "work").glob(files):
        if path.is_file():
            path.write_bytes(path.read_bytes()[:10])
    assert list(news.sentences(entities=True).value) == [["person/Angela_Merkel", "visited", "location/Paris"]]


def test_fusion_in_stages_is_the_public_model_and_keeps_its_skip_gram(news_corpus, monkeypatch):
    model = av.Fusion(dim=16, epochs=2, steps=20, min_count=1)
    public = model.fit(news_corpus, seed=1, threads=2)
    (run,) = Fitted(model, news_corpus, [1], threads=2)

    def stop(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="3 of these 5 steps are finished"):
        patch.setattr(av.Verse, "fit", stop)
        _ = run.value
    monkeypatch.setattr(av.Word2Vec, "fit", stop)
    assert (run.value.matrix == public.matrix).all() and run.value.provenance == public.provenance
    assert len(Fitted(replace(model, steps=30), news_corpus, [1], threads=2)[0].value) == len(public)


def test_an_interrupt_and_bad_input_show_one_line_in_a_live_kernel(tmp_path):
    with live_kernel(tmp_path) as execute:
        execute("import time, annovec as av\nfrom annovec.pipeline import Step, Study\nstudy = Study(globals())")
        execute("def wait(_):\n    print('waiting', flush=True)\n    time.sleep(500)")
        shown = execute("Step(wait, Step(abs, -1)).value", interrupt_at="waiting").split()
        assert " ".join(shown).startswith("waiting Interrupted. 1 of these 2 steps are finished and kept")
        assert len(shown) < 30
        assert execute("wait(0)", interrupt_at="waiting").endswith("is kept, as is any text that was parsed.")
        assert execute("av.Verse(dim=0)") == "InputError: dim must be a whole number from 1 to 2,048, not 0."


def test_bad_steps_and_models_are_named():
    with pytest.raises(av.InputError, match="do not fit entity_graph"):
        Run(av.entity_graph, None, windw=2)
    with pytest.raises(av.InputError, match="copied to another process"):
        key(len, (x for x in "ab"))
    with pytest.raises(av.InputError, match="an object with a fit method"):
        Fitted(av.Word2Vec, [], [0])
    with pytest.raises(av.InputError, match="A.fit returned a list"):
        _ = Fitted(cell("class A:\n    def fit(self, data):\n        return data")["A"](), [], [0])[0].value


def test_a_cell_that_sets_a_name_in_a_loop_is_not_stale_through_it(tmp_path):
    loop = "for part in [size]:\n    total = part\nif twice := 2 * size:\n    print(twice)"
    with live_kernel(tmp_path) as execute:
        execute("size = 1")
        execute("from annovec.pipeline import Study\nstudy = Study(globals())")
        execute(loop), execute("size = 2")
        assert "old value of size" in execute("total")
        assert execute(loop).strip() == "4" and execute("total") == "2"
