import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import annovec
from annovec.kernels import simd
from annovec.kernels.simd import add, descend, dot, dots, exp, lane, load, log, prefetch, store


@numba.njit
def exercise(rows, out, squares, scores):
    prefetch(rows, 1)
    x, y = load(rows, 0), load(rows, 1)
    store(out, 0, 2 * x - y * 0.5 + x / y - 1)
    store(out, 1, exp(20 * (x - y)))
    store(out, 2, log(x * x * x))
    add(out, 3, x)
    descend(out, squares, 4, y)
    store(scores, 0, dots(x, rows))
    return dot(x, y), lane(rows, 3, 5)


@pytest.mark.parametrize("width", [16, 112])
def test_rows_agree_with_numpy(width):
    rows, out, scores = simd.table(16, width), simd.table(5, width, 1), simd.table(1, 16)
    values = simd.matrix(rows)
    values[:] = np.random.default_rng(width).uniform(0.01, 2, values.shape)
    product, one = exercise(rows, out, squares := simd.table(5, width, 3), scores)
    x, y = values[:2].astype(float)
    found = simd.matrix(out)
    np.testing.assert_allclose(found[0], 2 * x - y * 0.5 + x / y - 1, rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(found[1], np.exp(20 * (x - y)), rtol=3e-5)
    np.testing.assert_allclose(found[2], np.log(x**3), atol=1e-4)
    np.testing.assert_allclose(found[3], 1 + x, rtol=1e-6)
    np.testing.assert_allclose(found[4], 1 - y / 3**0.5, atol=2e-4)
    np.testing.assert_allclose(simd.matrix(squares)[4], 3 + y * y, rtol=1e-6)
    np.testing.assert_allclose(simd.matrix(scores)[0], values @ x, rtol=1e-5)
    assert product == pytest.approx(x @ y, rel=1e-5)
    assert one == values[3, 5]
    assert rows.ctypes.data % 64 == 0


def run(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_kernels_run_on_a_processor_without_avx512(tmp_path):
    tests = Path(__file__).with_name("test_factorize.py")
    chosen = [__file__, str(tests), "-q", "-p", "no:cacheprovider", "-k", "(numpy and 112) or glove_step"]
    code = f"import pytest; raise SystemExit(pytest.main({chosen!r}))"
    assert "2 passed" in run(code, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="", NUMBA_CACHE_DIR=str(tmp_path))


@pytest.mark.parametrize("read_only", [False, True])
def test_an_edited_callee_is_not_served_stale(tmp_path, read_only):
    kernels = (
        shutil.copytree(
            Path(annovec.__file__).parent, tmp_path / "annovec", ignore=shutil.ignore_patterns("__pycache__")
        )
        / "kernels"
    )
    if read_only:  # Permissions would not stop root, but a file in the folder's place does.
        (kernels / "__pycache__").touch()
    places = {"PYTHONPATH": str(tmp_path), "HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    head = "from annovec.kernels.jit import kernel\n"
    (kernels / "caller.py").write_text(f"{head}from annovec.kernels.callee import f\n@kernel\ndef g(): return f()\n")
    for answer in ("1", "22"):
        (kernels / "callee.py").write_text(f"{head}@kernel\ndef f(): return {answer}\n")
        assert run("from annovec.kernels.caller import g; print(g())", **places) == answer
    assert len(list((tmp_path / ".cache" if read_only else kernels).rglob("caller.g*.nbi"))) == 2
