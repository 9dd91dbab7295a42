"""Download one file, and try again while the host is busy or the line is bad."""

import sys
from pathlib import Path
from time import sleep

from annovec.runtime.errors import InputError
from annovec.runtime.parallel import progress

WAITS = (1, 4, 15, 60, 120)
"""The seconds before each further try, unless the host asks for more."""
LONGEST_WAIT = 600


def download(name: str, url: str, target: Path) -> None:
    """Write what `url` holds to `target`. `name` is the source that it belongs to."""
    import requests  # Most runs download nothing, and every worker imports this module.

    for tries, wait in enumerate((*WAITS, None), 1):
        try:
            return _get(url, target)
        except requests.RequestException as error:
            cause, reply = type(error).__name__, error.response
            if reply is not None:
                cause, asked = f"HTTP {reply.status_code} {reply.reason}", reply.headers.get("Retry-After", "")
                if wait is not None and (reply.status_code in (408, 429) or reply.status_code >= 500):
                    wait = max(wait, int(asked) if asked.isdecimal() else 0)
                else:
                    wait = None
            if wait is None or wait > LONGEST_WAIT:
                raise InputError(
                    f"Could not download source {name!r} from {url} ({cause}, on try {tries}). Run again later: "
                    "finished downloads are kept. Or set ANNOVEC_MIRROR to a folder that holds it."
                ) from error
        print(f"{cause} from {url}. Trying again in {wait} s.", file=sys.stderr)
        sleep(wait)


def _get(url: str, target: Path) -> None:
    import requests

    with requests.get(url, stream=True, timeout=60) as reply, target.open("wb") as file:
        reply.raise_for_status()
        size = 0 if "Content-Encoding" in reply.headers else int(reply.headers.get("Content-Length", 0))
        with progress(size, url.rpartition("/")[2], "B") as bar:
            for block in reply.iter_content(1 << 16):
                bar.update(file.write(block))
