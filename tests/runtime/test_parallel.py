import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest

import annovec as av
from annovec.counts import bands
from annovec.io.spill import Column
from annovec.pipeline.fitting import Fitted
from annovec.pipeline.steps import values
from annovec.runtime import parallel
from annovec.text import shards

distributed = pytest.importorskip("distributed")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture
def address(tmp_path):
    """A real scheduler and two workers, each a process of its own, on loopback."""
    port, options = free_port(), ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", f"tcp://127.0.0.1:{port}", "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    commands = [["scheduler", "--port", str(port)], worker, worker]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *one, *options], stderr=subprocess.DEVNULL) for one in commands
    ]
    yield f"tcp://127.0.0.1:{port}"
    for process in processes:
        process.kill()
        process.wait()


def work(folder, planted, monkeypatch):
    """Parse, count and train a grid, each in several jobs."""
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 200)
    monkeypatch.setattr(bands, "BAND_ROWS", 300)
    texts = [f"Barack Obama met Angela Merkel in Berlin to discuss {' '.join(words)}." for words in planted[:24]]
    corpus = av.annotate(texts, folder, workers=1)
    counts = av.window_counts(planted)
    assert isinstance(counts.count, Column) == bool(parallel.scheduler())  # On a cluster, no process holds them all.
    graph, arcs = av.entity_graph(corpus, min_count=1), av.dependency_counts(corpus, ["pos"], min_count=1)
    others = graph.matrix.data.tobytes(), arcs.to_frame().to_dict()
    grid = [run.but(origin=folder.name) for run in Fitted(av.GloVe(dim=16, epochs=2), counts, range(2))]
    matrices = [vectors.matrix.tobytes() for vectors in values(grid)]
    return list(corpus.sentences(entities=True)), counts.count[:].tobytes(), others, matrices


def test_a_cluster_that_loses_a_worker_gives_the_local_bits(address, tmp_path, planted, monkeypatch):
    killed = []

    def kill_a_busy_worker(client, pids):
        for _ in range(6000):
            if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                os.kill(pids[busy[0]], signal.SIGKILL)
                killed.append(busy[0])
                return
            time.sleep(0.01)

    with distributed.Client(address, timeout=90, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=90)
        killer = threading.Thread(target=kill_a_busy_worker, args=(client, client.run(os.getpid)), daemon=True)
        killer.start()
        with av.cluster(address):
            remote = work(tmp_path / "remote", planted, monkeypatch)
        killer.join()
        assert len(killed) == 1
        assert len(client.nthreads()) == 1
    assert remote == work(tmp_path / "local", planted, monkeypatch)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.5)
    with pytest.raises(ValueError, match="No Dask scheduler answers"), av.cluster(f"tcp://127.0.0.1:{free_port()}"):
        av.window_counts([["a", "b"]], min_count=1)
