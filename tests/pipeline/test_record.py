import json

from annovec.pipeline import record


def test_a_cached_run_keeps_the_cost_of_the_run_that_did_the_work_on_this_machine(tmp_path, monkeypatch):
    def after(seconds, peak_gb):
        record.write(tmp_path, tmp_path, "page", {"title": "Page", "seconds": seconds, "peak_gb": peak_gb})
        entry = json.loads((tmp_path / "record.json").read_text())["notebooks"]["page"]
        return entry["seconds"], entry["most_seconds"], entry["most_peak_gb"]

    assert after(900, 4) == (900, 900, 4)
    assert after(9, 1) == (9, 900, 4)
    assert after(8, 1) == (8, 900, 4)
    monkeypatch.setattr(record, "machine", lambda: {"processor": "another"})
    assert after(50, 2) == (50, 50, 2)


def test_no_notebook_inherits_its_cost_from_another_machine(tmp_path, monkeypatch):
    for processor, seconds in (("slow", 900), ("fast", 50)):
        monkeypatch.setattr(record, "machine", lambda processor=processor: {"processor": processor})
        for name in ("first", "second"):
            record.write(tmp_path, tmp_path, name, {"title": name, "seconds": seconds, "peak_gb": 1})
    entries = json.loads((tmp_path / "record.json").read_text())["notebooks"].values()
    assert [(entry["machine"]["processor"], entry["most_seconds"]) for entry in entries] == [("fast", 50)] * 2
