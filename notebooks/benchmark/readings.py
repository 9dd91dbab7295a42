"""From measurements to tables, verdicts and the sentences that sum them up."""

import math
from collections.abc import Iterable

import pandas as pd

from annovec.pipeline.record import machine
from benchmark.races import GRADIENT, LOSS, MEN, ROWS, WEIGHT

TOLERANCE = 0.02
"""How far MEN Spearman may lie below the peer's, the loss above it as a share, and the gradients apart as a share."""
UNTRAINED = 0.1
"""A peer's MEN Spearman below this is too near chance to compare with."""
SCALING, START_SECONDS = 1.4, 3.0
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


def on_all_cores(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs[(runs["threads"] == runs["threads"].max()) & (runs["seed"] == 0)]
    columns = {
        "row": runs["row"], "peer": [ROWS[name].peer for name in runs["row"]], "threads": runs["threads"],
        "our wall": runs["wall"], "our CPU": runs["cpu"], "peer's wall": runs["peer_wall"],
        "peer's CPU": runs["peer_cpu"], "wall ratio": runs["peer_wall"] / runs["wall"], "our quality": runs["quality"],
        "peer's quality": runs["peer_quality"],
    }  # fmt: skip
    return pd.DataFrame(columns)


def against_limits(runs: pd.DataFrame, limits: dict[str, float]) -> pd.DataFrame:
    groups = runs[runs["threads"] == 1].groupby("row", sort=False)
    table = groups[["limit"]].first().assign(ours=groups["amount"].first() / groups["cpu"].median() / 1e9)
    table = table.drop(index="pword2vec") if {"skipgram", "pword2vec"} <= set(table.index) else table
    table["machine"] = table["limit"].map(limits)
    return table.assign(share=table["ours"] / table["machine"]).reset_index()


def setting(versions: dict[str, str], seeds: int) -> str:
    peers = _listed(f"{name} {version}" for name, version in versions.items())
    hardware = "{cores} cores ({processor}) and {memory_gb} GB of memory, under {system}".format(**machine())
    return f"This machine has {hardware}. Peers in Python: {peers}. Seeds on one thread: {seeds}."


def of_ratios(table: pd.DataFrame) -> list[str]:
    timed, absent = (table[(table["verdict"] == NOT_TIMED) == choice] for choice in (False, True))
    lines = [f"{(timed['verdict'] == MET).sum()} of {len(timed)} timed rows meet the target at the peer's quality."]
    for row in timed[timed["verdict"] != MET].to_dict("records"):
        lines.append("{work}: {ratio:.1f} times {peer}, for a target of {target}; {verdict}.".format(**row))
    if len(absent):
        lines.append(f"Not timed, because no parameter leads to them: {_listed(absent['peer'].unique())}.")
    return lines


def of_scaling(table: pd.DataFrame) -> str:
    if machine()["cores"] < 2:
        return "This machine has one core, so a second thread cannot help."
    slow, unsteady = table["work"][table["speed-up"] < SCALING], table["work"][~table["same bits"].astype(bool)]
    return f"Short of {SCALING} times as fast: {_listed(slow)}. With other bits in a second run: {_listed(unsteady)}."


def of_limits(table: pd.DataFrame) -> str:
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
