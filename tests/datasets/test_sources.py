import hashlib
import io
import os
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from reports import written

from annovec.cli import main
from annovec.datasets import benchmarks, download, news, sources

CONTENT = b"word\tword\t1\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


def archive(content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as packed:
        for name in ("top/data/a.txt", "top/README"):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A server on loopback, for the source "toy". It answers with each of `statuses`, and then with 200.

    It sends `body`, and promises `missing` bytes more. `waits` lists the seconds that the client would have slept.
    """
    reply = {"body": CONTENT, "missing": 0, "requests": 0, "statuses": [], "after": "", "waits": []}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply["requests"] += 1
            self.send_response(reply["statuses"].pop(0) if reply["statuses"] else 200)
            self.send_header("Retry-After", reply["after"])
            self.send_header("Content-Length", str(len(reply["body"]) + reply["missing"]))
            self.end_headers()
            self.wfile.write(reply["body"])

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    toy = {"repository": "owner/toy", "commit": "abc", "files": {"a.txt": CHECKSUM}, "members": "data/*.txt"}
    toy["digest"] = hashlib.sha256(f"{CHECKSUM}  data/a.txt\n".encode()).hexdigest()
    monkeypatch.setattr(sources, "sources", lambda: {"toy": toy})
    for name in ("RAW_URL", "ARCHIVE_URL"):
        monkeypatch.setattr(sources, name, f"http://127.0.0.1:{server.server_port}/{{repository}}")
    monkeypatch.setattr(download, "sleep", reply["waits"].append)
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield reply
    server.shutdown()
    server.server_close()


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(served):
    assert [sources.fetch("toy")["a.txt"].read_bytes() for _ in range(2)] == [CONTENT] * 2
    assert served["requests"] == 1


def test_an_archive_is_verified_by_its_content(served):
    served["body"] = archive(CONTENT)
    assert sources.archive_members("toy") == {"data/a.txt": CONTENT}


@pytest.mark.parametrize(
    ("get", "reply", "message"),
    [
        (sources.fetch, {"missing": 9}, "Could not download source 'toy'"),
        (sources.fetch, {"body": b"other"}, "'toy' has the wrong checksum"),
        (sources.archive_members, {"body": archive(b"other")}, "'toy' has the wrong checksum"),
        (sources.archive_members, {"body": b"no archive"}, "'toy' is damaged"),
    ],
)
def test_a_bad_download_names_the_source_and_leaves_nothing(served, tmp_path, get, reply, message):
    served.update(reply)
    with pytest.raises(ValueError, match=message):
        get("toy")
    assert not files(tmp_path)


@pytest.mark.parametrize(("after", "waits"), [("", [1, 4, 15]), ("10", [10, 10, 15])])
def test_a_busy_host_is_asked_again_after_longer_and_longer_waits(served, capsys, after, waits):
    served.update(statuses=[429, 503, 429], after=after)
    assert sources.fetch("toy")["a.txt"].read_bytes() == CONTENT
    assert served["waits"] == waits and "HTTP 429" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        ({"statuses": [404]}, "HTTP 404", 1),
        ({"statuses": [429] * 9}, "HTTP 429", 6),
        ({"statuses": [429], "after": "86400"}, "HTTP 429", 1),
        ({"missing": 9}, "on try 6", 6),
    ],
)
def test_a_download_gives_up_and_says_why(served, reply, message, requests):
    served.update(reply)
    with pytest.raises(ValueError, match=message):
        sources.fetch("toy")
    assert served["requests"] == requests


def test_a_run_fetches_its_sources_before_its_first_step(served, tmp_path, capsys):
    notebook = written(
        tmp_path / "late.ipynb",
        "profile = 'quick'",
        "from annovec.datasets.sources import checksum\nfrom annovec.pipeline import Step, Study",
        "study = Study(globals())",
        "study.result(Step(abs, -1))",
        "study.result(Step(abs, -2).but(origin=checksum('toy')))",
    )
    served["statuses"] = [404]
    assert main(["run", str(notebook), "--out", str(tmp_path / "report")]) == 2
    assert "HTTP 404" in (printed := capsys.readouterr().err) and "Running" not in printed


def test_the_mirror_comes_before_the_network(served, tmp_path, monkeypatch):
    (tmp_path / "mirror/owner/toy/abc").mkdir(parents=True)
    (tmp_path / "mirror/owner/toy/abc/a.txt").write_bytes(CONTENT)
    monkeypatch.setenv("ANNOVEC_MIRROR", str(tmp_path / "mirror"))
    assert sources.fetch("toy")["a.txt"].read_bytes() == CONTENT
    assert served["requests"] == 0


def test_every_source_has_its_credit_and_terms():
    assert all(source["credit"] and source["terms"] for source in sources.sources().values())


def test_news_articles_are_dated_and_come_from_nine_outlets():
    articles = news.news_articles()
    assert articles["outlet"].nunique() == 9
    assert articles["date"].dt.year.isin([2016, 2017]).all()
    assert 60 < (articles["topic"] == "sport").sum() < 90


@pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="needs the mirror of GitHub's data, ANNOVEC_MIRROR")
def test_the_full_profiles_sets_load():
    assert [len(benchmarks.categories(name)) for name in benchmarks.CATEGORIES] == [44, 45, 150, 150, 110]
    assert (len(benchmarks.word_pairs("SimLex-999")), len(benchmarks.kore())) == (999, 420)
    assert len(news.bbc()) == 2225 - 98
