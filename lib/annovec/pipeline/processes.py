"""The Jupyter kernels of `annovec run`: private to the command, and quiet when they end."""

import asyncio
import contextlib
import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from annovec.io.files import scratch_in

_running: set[Any] = set()


@contextlib.contextmanager
def kernel_manager() -> Iterator[type[AsyncKernelManager]]:
    """A manager for one kernel in this environment, whichever kernels the user has installed."""
    temporary = tempfile.gettempdir()
    # A socket's path may have only about 100 bytes.
    with scratch_in(Path(temporary if len(os.fsencode(temporary)) < 60 or os.name == "nt" else "/tmp")) as private:
        private.mkdir(0o700)
        made = []

        class Manager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                options |= {} if os.name == "nt" else {"transport": "ipc", "ip": str(private / "k")}
                options["connection_file"] = str(private / "kernel.json")
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
                made.append(self)
                _running.add(self)

            async def _async_interrupt_kernel(self) -> None:
                """Jupyter interrupts a kernel before it shuts it down. Ours is idle by then, and would log an error."""

        try:
            yield Manager
        finally:
            _running.difference_update(made)


def run_all(work: Callable[[Path], None], notebooks: Sequence[Path], together: int) -> None:
    """Work on the notebooks in order, until one fails.

    The work is on other threads, so Ctrl-C never lands inside Jupyter's event loop. It ends the kernels instead.
    """
    failed: list[BaseException] = []

    def unless_failed(path: Path) -> None:
        try:
            return None if failed else work(path)
        except BaseException as error:
            failed.append(error)

    with ThreadPoolExecutor(together) as pool:
        futures = [pool.submit(unless_failed, path) for path in notebooks]
        try:
            while wait(futures, 1).not_done:  # Without a time limit, Windows would not see Ctrl-C.
                pass
        except KeyboardInterrupt as interrupt:
            failed.insert(0, interrupt)
            while wait(futures, 0.1).not_done:
                for manager in [manager for manager in list(_running) if manager.has_kernel]:
                    with contextlib.suppress(RuntimeError, OSError):  # It has just ended.
                        asyncio.run(manager.signal_kernel(signal.SIGTERM))
    if failed:
        raise failed[0]
