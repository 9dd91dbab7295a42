import sys

import pytest

from annovec.runtime.errors import InputError
from benchmark import clock


def test_a_program_is_timed_between_its_markers_even_if_one_arrives_in_pieces(tmp_path):
    code = "import os, time; os.write(1, b'STA'); time.sleep(0.05); os.write(1, b'RT'); os.write(2, b'STOP')"
    assert min(clock.watch([sys.executable, "-c", code], tmp_path, b"START", b"STOP")) >= 0


@pytest.mark.parametrize("code", ["print('START STOP oops'); exit(1)", "print('START oops')"])
def test_a_program_that_fails_or_never_finishes_training_is_quoted(tmp_path, code):
    with pytest.raises(InputError, match="oops"):
        clock.watch([sys.executable, "-c", code], tmp_path, b"START", b"STOP")


def test_a_measurement_is_taken_once_for_each_key(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    values = iter(range(9))
    assert [clock.remembered([key], lambda: next(values)) for key in "aba"] == [0, 1, 0]
