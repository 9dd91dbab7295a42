"""What the tests of whole reports share."""

from pathlib import Path

import pandas as pd
import yaml

TINY = str(Path(__file__).with_name("tiny.yml"))
RELEASED = yaml.safe_load((Path(__file__).parent / "released" / "eafe7e1" / "surface.yml").read_text())


def table(folder, name, **options):
    return pd.read_csv(folder / "tables" / f"{name}.csv", **options)


def assert_released_files(folder, report):
    """The report has every file, and every table every column, that it had in release eafe7e1."""
    for name, columns in RELEASED["files"][report].items():
        assert (folder / name).is_file(), name
        assert not columns or set(columns) <= set(pd.read_csv(folder / name)), name
