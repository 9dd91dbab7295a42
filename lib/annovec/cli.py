"""The command line: `annovec run` and `annovec cache`."""

import argparse
import sys
from collections.abc import Sequence

from annovec import __version__
from annovec.runtime.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        print(options.work(options))
    except (InputError, OSError) as error:
        print(f"annovec: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("annovec: interrupted. Run the same command to resume.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="annovec", description="Vectors for words, entities and attributes.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser(
        "run", help="run notebooks and write a report", epilog="Example: annovec run your-corpus -p corpus=news.csv"
    )
    run.set_defaults(work=_run)
    run.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="a name or a file; by default, the whole reproduction"
    )
    run.add_argument("--profile", metavar="NAME_OR_FILE", help="such as quick, full or a YAML file")
    run.add_argument("-p", dest="parameters", action="append", default=[], metavar="NAME=VALUE", help="in YAML")
    run.add_argument("--out", metavar="DIR", help="the report's folder; by default, one under reports/")
    stored = run.add_mutually_exclusive_group()
    for mode, effect in (("resume", "train only the runs that results/ lacks"), ("redraw", "use results/ alone")):
        stored.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=effect)

    cache = commands.add_parser("cache", help="show or reclaim the disk space of cached work and old corpus files")
    cache.set_defaults(work=_cache)
    cache.add_argument("--clear", nargs="+", default=[], metavar="PART", help="old, work, corpora or downloads")
    cache.add_argument(
        "--corpus", action="append", default=[], metavar="DIR", help="count this corpus's unused files as old too"
    )
    return parser


def _run(options: argparse.Namespace) -> str:
    from annovec.pipeline.runner import run

    folder = run(options.notebooks, options.profile, options.parameters, options.out, options.mode or "train")
    return f"Wrote {folder / 'index.html'}"


def _cache(options: argparse.Namespace) -> str:
    from annovec.pipeline.space import describe, survey

    return describe(survey(options.corpus, options.clear))
