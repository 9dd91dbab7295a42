"""The papers' 19 claims, each with the comparisons that decide it."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from annovec.study import attributes, entity, intervals, samples
from annovec.study.cache import values
from annovec.study.context import Study
from annovec.study.intervals import Test
from annovec.study.samples import Samples

CLAIMS = {
    "E1": "word2vec beats GloVe on word similarity",
    "E2": "Annotating entities hurts word similarity",
    "E3": "DeepWalk lies between word2vec and GloVe",
    "E4": "VERSE wins on relatedness",
    "E5": "word2vec wins on similarity",
    "E6": "On analogies the order is VERSE, GloVe, word2vec",
    "E7": "Typing helps Google's analogies only",
    "E8": "Graph models win location analogies",
    "E9": "Raw models cluster entities best",
    "E10": "aW2V finds entities of the same role, VERSE associated ones",
    "E11": "sqrt resembles log, and the dimension preserves the ranking",
    "A1": "The CNN beats logistic regression",
    "A2": "Pre-trained vectors beat random ones",
    "A3": "attr2vec's word vectors alone are comparable to GloVe's",
    "A4": "Tags help, even with random vectors",
    "A5": "Joint training beats independent training",
    "A6": "Dependency contexts favour similarity over relatedness",
    "A7": "Topics attract their words",
    "A8": "GloVe is a special case of attr2vec",
}
_CNNS = ("cnn_static", "cnn_non_static")
Decided = Iterator[tuple[str, list[Test]]]


def above(scores: Samples, pairs: str, where: str) -> list[Test]:
    """A test for each "first>second" in `pairs`."""
    sides = [pair.split(">") for pair in pairs.split()]
    return [Test(f"{first} > {second} ({where})", scores[first] - scores[second]) for first, second in sides]


def entity_claims(study: Study) -> Decided:
    """E1 to E11 in turn. A claim's models are trained only once it is asked for."""
    grid, profile = study.entity_grid(), study.profile
    similarity = samples.similarity(study, grid)
    yield "E1", above(similarity["average"], "rW2V>rGLV aW2V>aGLV", "Table 1 mean")
    yield "E2", above(similarity["average"], "rW2V>aW2V rGLV>aGLV", "Table 1 mean")
    yield "E3", above(similarity["average"], "aW2V>DW_id aW2V>DW_log DW_id>aGLV DW_log>aGLV", "Table 1 mean")
    for claim, pair, sets in (
        ("E4", "VRS>rW2V", ["Relatedness353", "MEN", "MTurk"]),
        ("E5", "rW2V>VRS", ["Similarity353", "SimLex-999", "RareWord"]),
    ):
        yield claim, [test for name in sets if name in similarity for test in above(similarity[name], pair, name)]

    answers = entity.answers(grid)

    def accuracy(formula: str, variant: str, *sets: str) -> Samples:
        return samples.average(samples.means(answers, (formula, variant, name), name) for name in sets)

    both = {formula: accuracy(formula, "normal", "GA", "MSR") for formula in ("b-a+x", "a-b+x")}
    yield "E6", [test for formula, scores in both.items() for test in above(scores, "VRS>rGLV rGLV>rW2V", formula)]
    gain = {
        name: accuracy("b-a+x", "typed", name)["VRS"] - accuracy("b-a+x", "normal", name)["VRS"]
        for name in ("GA", "MSR")
    }
    yield "E7", [Test("typed > normal (VRS, GA)", gain["GA"]), Test("typed ≈ normal (VRS, MSR)", gain["MSR"], 0.005)]
    yield "E8", above(accuracy("b-a+x", "typed", "locations"), "VRS>aW2V VRS>aGLV", "typed, b-a+x")

    clusterings, tests = entity.clusterings(entity.item_vectors(study, grid)), []
    sets = [name for name in profile.category_sets if not name.startswith("ESSLLI")]
    for algorithm in ("k-means", "AC") if sets else ():
        purity = samples.purity(clusterings, [algorithm], sets)
        raw, annotated = (
            np.max([purity[m] for m in grid if m.startswith("r") == side], axis=0) for side in (True, False)
        )
        tests.append(Test(f"best raw > best annotated ({algorithm}, mean over entity sets)", raw - annotated))
    yield "E9", tests

    near = entity.neighbourhoods(study)
    columns = {
        m: [{name: run[name].to_numpy(float) for name in run.columns[1:]} for run in runs] for m, runs in near.items()
    }
    same, associated = (samples.means(columns, name, "people") for name in ("same_kind", "associated"))
    yield (
        "E10",
        above(same, "aW2V>VRS", "people among neighbours")
        + above(associated, "VRS>aW2V", "associates among neighbours"),
    )

    names, seeds = ["aW2V", "aGLV", "DW_log", "VRS"], profile.side_seeds
    side = {name: [study.entity_model(name, seed) for seed in seeds] for name in names}
    side |= {f"{name}'": [study.entity_model(name, seed, dim=profile.other_dim) for seed in seeds] for name in names}
    side["DW_sqrt"] = [study.entity_model("DW_log", seed, weighting="sqrt") for seed in seeds]
    mean = samples.similarity(study, side)["average"]
    tests = [Test("DW_sqrt ≈ DW_log (Table 1 mean)", mean["DW_sqrt"] - mean["DW_log"], 0.02)]
    for first, second in combinations(sorted(names, key=lambda name: -mean[name][0]), 2):
        tests.append(
            Test(f"{first} > {second} at {profile.other_dim} dimensions too", mean[f"{first}'"] - mean[f"{second}'"])
        )
    yield "E11", tests


def f1_samples(study: Study, inputs: dict) -> dict[str, Samples]:
    """By classifier and input."""
    found: dict[str, Samples] = {}
    for (name, classifier), runs in attributes.topic_scores(study, inputs).items():
        found.setdefault(classifier, {})[name] = intervals.mean("articles", [run["f1"].to_numpy() for run in runs])
    return found


def attr2vec_claims(study: Study) -> Decided:
    f1 = f1_samples(study, attributes.INPUTS)
    cnn, logistic = samples.average(f1[name] for name in _CNNS), f1["logistic_regression"]
    yield "A1", [Test(f"mean of the CNNs > logistic regression ({name})", cnn[name] - logistic[name]) for name in cnn]
    yield "A2", [test for name in _CNNS for test in above(f1[name], "w_i>w_r", name)]
    yield "A3", [Test(f"w_j ≈ w_i ({name})", f1[name]["w_j"] - f1[name]["w_i"], 0.01) for name in _CNNS]
    yield "A4", [test for name in _CNNS for test in above(f1[name], "w_i+p_r>w_i", name)]
    yield "A5", [test for name in _CNNS for test in above(f1[name], "w_j+p_j>w_i+p_i", name)]

    areas = {}
    for model, runs in attributes.rankings(study).items():
        pairs = [run.items.sort_index() for run in runs]
        areas[model] = intervals.average_precision(
            "WordSim353", pairs[0]["similar"].to_numpy(), [one["cosine"].to_numpy() for one in pairs]
        )
    yield "A6", above(areas, "attr2vec>GloVe", "area under the curve")

    frames = [frame.dropna() for frame in attributes.pulls(study)]
    pull = {
        group: intervals.mean(group, [frame["pull"][frame["category"] == group].to_numpy() for frame in frames])
        for group in ("sport", "general")
    }
    yield (
        "A7",
        [Test("sport words are nearer SPO than G", pull["sport"]), *above(pull, "sport>general", "pull towards SPO")],
    )

    grid = {
        name: [study.attribute_model(name, seed, epochs=2) for seed in study.profile.attr_seeds]
        for name in ("plain", "tied")
    }
    loss = {
        name: intervals.mean("loss", [np.array(run.history[-1:]) for run in runs])
        for name, runs in values(grid, "Training").items()
    }
    yield "A8", [Test("loss without attributes ≈ tied GloVe's (relative)", loss["plain"] / loss["tied"] - 1, 0.01)]


def describe(tests: list[Test]) -> pd.DataFrame:
    rows = [(test.name, test.difference[0], *test.interval, test.margin, test.verdict) for test in tests]
    return pd.DataFrame(rows, columns=["test", "difference", "low", "high", "margin", "verdict"]).astype(
        {"margin": float}
    )


def describe_all(decided: dict[str, list[Test]]) -> pd.DataFrame:
    return pd.concat({claim: describe(tests) for claim, tests in decided.items()}, names=["id"]).reset_index(level=0)


def decide(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdict on each claim, and every test behind them."""
    decided = dict([*entity_claims(study), *attr2vec_claims(study)])
    rows = []
    for claim, tests in decided.items():
        verdict, found = intervals.verdict(tests), [test.verdict for test in tests]
        deciding = [test for test in tests if test.verdict == verdict]
        # Show the test that comes nearest to failing, or that fails by most.
        worst = min(deciding, key=lambda test: np.nan_to_num(test.interval[0]), default=None)
        shown = (worst.name, worst.difference[0], *worst.interval) if worst else ("", np.nan, np.nan, np.nan)
        rows.append((claim, CLAIMS[claim], verdict, f"{found.count('holds')} of {len(found)}", *shown))
    columns = ["id", "claim", "verdict", "tests_holding", "deciding_test", "difference", "low", "high"]
    return pd.DataFrame(rows, columns=columns), describe_all(decided)
