import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import types

from annovec.kernels.jit import kernel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="raises a POSIX signal from compiled code")
send = types.ExternalFunction("raise", types.intc(types.intc))
CTRL_C = int(signal.SIGINT)


def given(values):
    send(CTRL_C)
    return values


def new(values):
    send(CTRL_C)
    return values + 1


def several(values):
    send(CTRL_C)
    return values + 1, values + 2


def double(values):
    return 2 * values


@pytest.fixture
def handle():
    inherited = signal.getsignal(signal.SIGINT)
    yield lambda handler: signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("function", [given, new, several])
def test_ctrl_c_in_a_kernel_that_returns_arrays_is_a_keyboard_interrupt(function, handle):
    handle(signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        kernel(function)(np.ones(3))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_the_programs_own_handler_gets_ctrl_c_once(handle):
    seen = []
    handle(lambda number, frame: seen.append(number))
    assert np.array(kernel(several)(np.ones(1))).tolist() == [[2], [3]]
    assert seen == [signal.SIGINT]


def test_an_ignored_ctrl_c_stays_ignored(handle):
    handle(signal.SIG_IGN)
    assert kernel(new)(np.ones(1)).tolist() == [2]


def test_a_kernel_runs_on_another_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(kernel(double), np.ones(1)).result().tolist() == [2]
