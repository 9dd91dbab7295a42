import json

from annovec.study import record


def test_a_cached_run_keeps_the_cost_of_the_run_that_did_the_work(tmp_path):
    def after(seconds, peak_gb, **settings):
        record.write(tmp_path, tmp_path, "page", {"title": "Page", "seconds": seconds, "peak_gb": peak_gb}, settings)
        entry = json.loads((tmp_path / "record.json").read_text())["notebooks"]["page"]
        return entry["seconds"], entry["most_seconds"], entry["most_peak_gb"]

    assert after(900, 4, seeds=[0]) == (900, 900, 4)
    assert after(9, 1, seeds=[0]) == (9, 900, 4)
    assert after(8, 1, seeds=[0]) == (8, 900, 4)
    assert after(50, 2, seeds=[1]) == (50, 50, 2)
