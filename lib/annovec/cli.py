"""The command line: `annovec run`."""

import argparse
import sys
from collections.abc import Sequence

from annovec import __version__
from annovec.runtime.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="annovec", description="Vectors for words, entities and attributes.")
    parser.add_argument("--version", action="version", version=__version__)
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "run", help="run notebooks and write a report", epilog="Example: annovec run your-corpus -p corpus=news.csv"
    )
    command.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="a name or a file; by default, the whole reproduction"
    )
    command.add_argument("--profile", metavar="NAME_OR_FILE", help="such as quick, full or a YAML file")
    command.add_argument("-p", dest="parameters", action="append", default=[], metavar="NAME=VALUE", help="in YAML")
    command.add_argument("--out", metavar="DIR", help="the report's folder; by default, one under reports/")
    stored = command.add_mutually_exclusive_group()
    for mode, effect in (("resume", "train only the runs that results/ lacks"), ("redraw", "use results/ alone")):
        stored.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=effect)
    options = parser.parse_args(arguments)

    from annovec.pipeline.runner import run

    try:
        folder = run(options.notebooks, options.profile, options.parameters, options.out, options.mode or "train")
    except (InputError, OSError) as error:
        print(f"annovec: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("annovec: interrupted. Run the same command to resume.", file=sys.stderr)
        return 130
    print(f"Wrote {folder / 'index.html'}")
    return 0
