"""A profile: every parameter of the reproduction, from a YAML file and any overrides."""

import inspect
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import yaml

from annovec.counts.dependency import dependency_counts
from annovec.counts.entity_graph import check_graph_settings, entity_graph
from annovec.counts.window import check_count_settings, window_counts
from annovec.datasets import benchmarks
from annovec.io.files import PROJECT
from annovec.models.attr2vec import Attr2Vec
from annovec.models.deepwalk import DeepWalk
from annovec.models.fusion import Fusion
from annovec.models.glove import GloVe
from annovec.models.verse import Verse
from annovec.models.word2vec import Word2Vec
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.study.parameters import check_name, check_values

PROFILES = PROJECT / "notebooks" / "profiles"
MODELS: dict[str, type] = {
    "rW2V": Word2Vec, "rGLV": GloVe, "aW2V": Word2Vec, "aGLV": GloVe, "DW_id": DeepWalk, "DW_log": DeepWalk,
    "VRS": Verse,
}  # fmt: skip


@dataclass(frozen=True)
class Profile:
    """notebooks/profiles/quick.yml explains each parameter."""

    notebooks: list[str]
    corpus: str
    documents: int | None
    aliases: str | None
    scheduler: str | None
    seeds: list[int]
    side_seeds: list[int]
    dim: int
    other_dim: int
    budgets: list[float]
    models: dict[str, dict[str, Any]]
    counts: dict[str, Any]
    graph: dict[str, Any]
    fusion: dict[str, Any]
    fusion_seeds: list[int]
    similarity_sets: list[str]
    category_sets: list[str]
    kore: bool
    focus: str
    attr_seeds: list[int]
    attr_model: dict[str, Any]
    attr_counts: dict[str, Any]
    dependencies: dict[str, Any]
    topic_task: str
    cnn_epochs: int

    @classmethod
    def load(cls, profile: str, overrides: dict[str, Any] | None = None) -> "Profile":
        """A named profile or a file. A mapping among the `overrides` changes only the settings that it names."""
        settings = _merge(_read(profile, ()), overrides or {})
        check_values(cls, settings)
        return cls(**settings)

    def __post_init__(self) -> None:
        for name in (
            "seeds",
            "side_seeds",
            "fusion_seeds",
            "attr_seeds",
            "similarity_sets",
            "category_sets",
            "budgets",
        ):
            if not (items := getattr(self, name)) or len(set(items)) < len(items):
                raise InputError(f"The parameter {name} must list at least one value, and none twice.")
        for seed in (*self.seeds, *self.side_seeds, *self.fusion_seeds, *self.attr_seeds):
            checks.whole("A seed", seed, least=0, most=2**32 - 1)
        for budget in self.budgets:
            checks.number("A budget", budget)
        for name in ("other_dim", "cnn_epochs", *(["documents"] if self.documents is not None else [])):
            checks.whole(name, getattr(self, name))
        for name in self.similarity_sets:
            check_name(name, benchmarks.SIMILARITY, "similarity set")
        for name in self.category_sets:
            check_name(name, benchmarks.CATEGORIES + benchmarks.OUR_CATEGORIES, "category set")
        checks.one_of("topic_task", self.topic_task, ["outlets", "reuters"])
        for name in self.models:
            check_name(name, MODELS, "model")
            self.model(name)
        build(Attr2Vec, self.attr_model)
        build(Fusion, self.fusion)
        check_graph_settings(**_complete(entity_graph, self.graph))
        for settings in (self.counts, self.attr_counts):
            check_count_settings(**_complete(window_counts, settings))
        check_count_settings(window=1, **_complete(dependency_counts, self.dependencies))

    def model(self, name: str, **changes: Any) -> Any:
        return build(MODELS[name], {"dim": self.dim, **self.models[name], **changes})


def build(model: type, settings: dict[str, Any]) -> Any:
    for name in settings:
        check_name(name, [field.name for field in fields(model)], f"{model.__name__} setting")
    return model(**settings)


def _complete(function: Any, settings: dict[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    defaults = {one.name: one.default for one in parameters if one.kind == one.KEYWORD_ONLY and one.name != "threads"}
    for name in settings:
        check_name(name, defaults, f"{function.__name__} setting")
    return defaults | settings


def _read(profile: str, seen: tuple[Path, ...]) -> dict[str, Any]:
    named = {path.stem: path for path in PROFILES.glob("*.yml")}
    path = named.get(profile) or Path(profile).expanduser().resolve()
    if not path.is_file() or path in seen:
        cause = "extends itself" if path in seen else f"is neither a file nor one of: {', '.join(sorted(named))}"
        raise InputError(f"The profile {profile!r} {cause}.")
    try:
        settings = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold lines such as `seeds: [0, 1]`.")
    if path == named["quick"]:
        return settings
    return _merge(_read(str(settings.pop("extends", "quick")), (*seen, path)), settings)


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merge(base[name], value) if both else value
    return merged
