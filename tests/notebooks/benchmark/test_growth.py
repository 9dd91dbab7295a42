import pandas as pd
import pytest

from annovec.runtime.errors import InputError
from benchmark import growth, readings
from benchmark.settings import Settings


def test_a_stage_is_measured_at_two_sizes_and_remembered(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    monkeypatch.setattr(growth, "WARM_UP_WORDS", 5)
    texts = [f"Ada Lovelace wrote note {at}." for at in range(20)]
    pd.DataFrame({"id": range(20), "text": texts}).to_csv(path := tmp_path / "texts.csv", index=False)
    settings = Settings(growth_corpus=str(path), words=10, stages=["linking"])
    runs = growth.Growth(settings).runs()
    assert runs[["input", "output"]].to_numpy().tolist() == [[10, 12], [100, 120]]
    assert (runs["peak_gb"] >= runs["base_gb"]).all() and (runs["base_gb"] > 0).all()
    pd.testing.assert_frame_equal(growth.Growth(settings).runs(), runs)
    assert growth.Growth(settings).paper_words()["attr2vec paper"] == pytest.approx(2.5e9)
    with pytest.raises(InputError, match="has 100 words"):
        growth.Growth(Settings(growth_corpus=str(path), words=999, stages=["linking"])).runs()


def test_estimates_follow_the_measured_growth_and_a_quadratic_stage_is_named():
    lines = [
        ("parsing", 100, 36, 0.6, 100, 100), ("parsing", 1000, 360, 0.7, 1000, 1000),
        ("graph", 100, 36, 0.6, 100, 10), ("graph", 1000, 3600, 1.0, 1000, 50),
    ]  # fmt: skip
    runs = pd.DataFrame(lines, columns=["stage", "words", "cpu", "peak_gb", "input", "output"])
    factors = growth.factors(runs.assign(base_gb=0.5, disk_gb=0))
    assert readings.of_growth(factors).endswith("in time: graph. In memory: none.")
    table = growth.estimates(factors, {"big": 100_000})
    assert list(table["big, core-hours"]) == pytest.approx([10, 100])
    assert list(table["big, GB"]) == pytest.approx([0.7, 0.5 + 0.5 * 25])
    assert "first in graph" in readings.of_estimates(table, {"big": 100_000})[0]


def test_counting_grows_in_memory_with_the_text_and_on_disk_with_its_rows():
    sizes = {"words": [100, 1000], "input": [100, 1000], "output": [10, 50], "peak_gb": [0.61, 0.7], "disk_gb": [0, 2]}
    runs = pd.DataFrame(sizes).assign(stage="window counts", cpu=1, base_gb=0.5)
    line = growth.estimates(growth.factors(runs), {"big": 100_000}).iloc[0]
    assert line[["big, GB", "big, GB on disk"]].tolist() == pytest.approx([10.6, 2 * 25])
