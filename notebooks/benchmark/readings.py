"""From measurements to tables, verdicts and the sentences that sum them up."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from annovec.pipeline.record import machine
from benchmark.races import GRADIENT, LOSS, MEN, ROWS, TOKENS, WEIGHT
from benchmark.stage import CAPPED, HELD

TOLERANCE = 0.02
"""How far MEN Spearman may lie below the peer's, the loss above it as a share, and the gradients apart as a share."""
UNTRAINED = 0.1
"""A peer's MEN Spearman below this is too near chance to compare with."""
SCALING = 0.9
"""The share of the gain of two processes that two threads should reach."""
START_SECONDS = 3.0
LEEWAY = 1.5
"""A stage may outgrow its data by this factor, since the larger run no longer fits the processor's caches."""
MET, NOT_TIMED = "met", "not timed"


def verdict(ratio: float, target: float, measure: str, ours: float, theirs: float) -> str:
    if math.isnan(ratio):
        return NOT_TIMED
    equal = {
        MEN: ours >= theirs - TOLERANCE,
        LOSS: ours <= theirs * (1 + TOLERANCE),
        WEIGHT: math.isclose(ours, theirs, rel_tol=1e-4),
        GRADIENT: theirs <= TOLERANCE,
        TOKENS: theirs == 0,
    }[measure]
    untrained = measure == MEN and not theirs >= UNTRAINED
    faults = ["short of the target"] if ratio < target else []
    faults += ["too little training to judge quality"] if untrained else [] if equal else ["below the peer's quality"]
    return "; ".join(faults) or MET


def ratios(runs: pd.DataFrame) -> pd.DataFrame:
    """One thread: median CPU seconds, the median and range of the seeds' ratios, and the mean quality."""
    lines = []
    for name, group in runs[runs["threads"] == 1].groupby("row", sort=False):
        row, each = ROWS[str(name)], group["peer_cpu"] / group["cpu"]
        ours, theirs = group["quality"].mean(), group["peer_quality"].mean()
        ratio = each.median() if each.notna().any() else math.nan
        lines.append({
            "row": name, "work": row.title, "size": group["size"].iloc[0], "peer": row.peer,
            "our seconds": group["cpu"].median(), "peer's seconds": group["peer_cpu"].quantile(0.5), "ratio": ratio,
            "lowest": each.min(), "highest": each.max(), "target": row.target, "measure": row.quality,
            "our quality": ours, "our sd": group["quality"].std(), "peer's quality": theirs,
            "peer's sd": group["peer_quality"].std(), "verdict": verdict(ratio, row.target, row.quality, ours, theirs),
        })  # fmt: skip
    return pd.DataFrame(lines)


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """For each work, the line of `ratios` with its fastest peer."""
    fastest = table.sort_values("ratio", kind="stable").drop_duplicates("work").sort_index()
    return fastest[["work", "peer", "ratio", "lowest", "highest"]].rename(columns={"peer": "fastest peer"})


def on_all_cores(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs[(runs["threads"] == runs["threads"].max()) & (runs["seed"] == 0)]
    columns = {
        "row": runs["row"], "peer": [ROWS[name].peer for name in runs["row"]], "threads": runs["threads"],
        "our wall": runs["wall"], "our CPU": runs["cpu"], "peer's wall": runs["peer_wall"],
        "peer's CPU": runs["peer_cpu"], "wall ratio": runs["peer_wall"] / runs["wall"], "our quality": runs["quality"],
        "peer's quality": runs["peer_quality"],
    }  # fmt: skip
    return pd.DataFrame(columns)


def gains(times: pd.DataFrame) -> pd.DataFrame:
    """How many fits two threads and two processes finish in the time that one thread takes for one."""
    if times.empty:
        return times
    one = times["one thread"]
    gain, apart = one / times["two threads"], 2 * one / times["two processes"]
    awake = one / times["two threads, awake"]
    return times.assign(
        **{"speed-up": gain, "of two processes": apart, "share": gain / apart, "share, awake": awake / apart}
    )


def levels(scores: pd.DataFrame) -> pd.DataFrame:
    """The mean score for each number of threads, the largest fall from one thread, and a fall's standard error."""
    lines = []
    for work, *columns in scores.itertuples(index=False):
        means, seeds = np.mean(columns, axis=1), len(columns[0])
        error = math.sqrt(2 * np.var(columns, axis=1, ddof=1).mean() / seeds) if seeds > 1 else math.nan
        named = {f"on {threads}": mean for threads, mean in zip(scores.columns[1:], means, strict=True)}
        lines.append({"work": work, **named, "largest fall": means[0] - means.min(), "standard error": error})
    return pd.DataFrame(lines)


def against_limits(kernels: pd.DataFrame, limits: dict[str, float]) -> pd.DataFrame:
    """Each kernel against the limit that it comes nearest to, since that is the one which would stop it first."""
    lines = []
    for kernel in kernels.to_dict("records"):
        rates = {limit: kernel[limit] / kernel["seconds"] / 1e9 for limit in limits}
        limit = max(limits, key=lambda name: rates[name] / limits[name])
        lines.append(kernel | {"limit": limit, "amount": kernel[limit], "ours": rates[limit], "machine": limits[limit]})
    table = pd.DataFrame(lines, columns=["row", "kernel", "limit", "amount", "ours", "machine", "share", "of the call"])
    return table.assign(share=table["ours"] / table["machine"])


def setting(versions: dict[str, str], seeds: int) -> str:
    peers = _listed(f"{name} {version}" for name, version in versions.items())
    hardware = "{cores} cores ({processor}) and {memory_gb} GB of memory, under {system}".format(**machine())
    return f"This machine has {hardware}. Peers in Python: {peers}. Seeds on one thread: {seeds}."


def of_ratios(table: pd.DataFrame) -> list[str]:
    timed, absent = (table[(table["verdict"] == NOT_TIMED) == choice] for choice in (False, True))
    lines = [f"{(timed['verdict'] == MET).sum()} of {len(timed)} timed rows meet the target at the peer's quality."]
    for row in timed[timed["verdict"] != MET].to_dict("records"):
        lines.append("{work}: {ratio:.1f} times {peer}, for a target of {target:g}; {verdict}.".format(**row))
    if len(absent):
        lines.append(f"Not timed, because no parameter leads to them: {_listed(absent['peer'].unique())}.")
    return lines


def of_scaling(table: pd.DataFrame) -> str:
    if machine()["cores"] < 2 or table.empty:
        return "This needs a trainer, and a machine with a second core."
    slow, awake = (_listed(table["work"][table[name] < SCALING]) for name in ("share", "share, awake"))
    return (
        f"Short of {SCALING:.0%} of two processes: {slow}. With the cores kept awake: {awake}. "
        f"With other bits in a second run: {_listed(table['work'][~table['same bits']])}."
    )


def of_levels(table: pd.DataFrame) -> str:
    fallen = [] if table.empty else table["work"][table["largest fall"] > TOLERANCE]
    return f"More than {TOLERANCE} below one thread: {_listed(fallen)}."


def of_limits(table: pd.DataFrame) -> str:
    if table.empty:
        return ""
    near, far = (table.loc[at] for at in (table["share"].idxmax(), table["share"].idxmin()))
    return (
        f"Nearest to its limit is {near['row']} ({near['share']:.0%}), and farthest {far['row']} ({far['share']:.0%})."
    )


def of_start_up(seconds: dict[str, float]) -> str:
    times = "; ".join(f"{name}: {value:.2f} s" for name, value in seconds.items())
    side = "within" if max(seconds.values()) < START_SECONDS else "over"
    return f"{times}. That is {side} the {START_SECONDS:g} s allowed."


def of_growth(table: pd.DataFrame) -> str:
    allowed = LEEWAY * table[["input ×", "output ×"]].max(axis=1)
    time, memory = (_listed(table["stage"][table[name] > allowed]) for name in ("time ×", "memory ×"))
    return f"Growing over {LEEWAY} times as fast as both input and output, in time: {time}. In memory: {memory}."


def of_cap(runs: pd.DataFrame, cap: float) -> str:
    capped, held = (runs[runs["stage"] == name].to_dict("records") for name in (CAPPED, HELD))
    if not capped or not held:
        return ""
    small, large = capped
    same = all(one["bits"] == other["bits"] for one, other in zip(capped, held, strict=True))
    return (
        f"Counting {large['words']:,} words and training GloVe on them peaked at {large['peak_gb']:.2f} GB, "
        f"{'within' if large['peak_gb'] <= cap else 'over'} the cap of {cap:g} GB. Without the cap it took "
        f"{held[1]['peak_gb']:.2f} GB, and gave {'the same' if same else 'other'} bits. It took "
        f"{large['wall'] / small['wall']:.1f} times as long as {small['words']:,} words."
    )


def of_estimates(table: pd.DataFrame, sizes: dict[str, float]) -> list[str]:
    lines, memory = [], machine()["memory_gb"]
    for name, words in sizes.items():
        hours, gb = (table.set_index("stage")[f"{name}, {unit}"] for unit in ("core-hours", "GB"))
        lines.append(
            f"The {name}'s corpus is about {words / 1e6:,.0f} million words. The slowest stage would be "
            f"{hours.idxmax()}, at {hours.max():,.1f} core-hours. Memory would give out first in {gb.idxmax()}, "
            f"at {gb.max():,.1f} GB. Beyond this machine's {memory} GB: {_listed(gb.index[gb > memory])}."
        )
    return lines


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
