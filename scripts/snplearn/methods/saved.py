"""Saved models: one safetensors file each, holding weights and variant names only."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from snplearn.annotation.burden import Burden
from snplearn.core.arrays import Floats, Weights
from snplearn.core.errors import InputError
from snplearn.core.paths import PACKAGE
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.spec import method_named
from snplearn.traits.kinds import CASE_CONTROL
from snplearn.traits.roles import FINAL

FORMAT_VERSION = 2  # 1 had no final model and no manifest, and only cases and controls
_NAMES = "snplearn/variants"  # an array, since metadata is limited to 100 MB
_OUTSIDE = "snplearn/outside"  # the effects and means of the last variants


def model_path(folder: Path, split: int) -> Path:
    return folder / f"{'final' if split == FINAL else f'split_{split}'}.safetensors"


def write_arrays(path: Path, facts: dict[str, Any], variants: list[str], arrays: Weights) -> None:
    metadata = {"snplearn": json.dumps({"format_version": FORMAT_VERSION, **facts})}
    arrays = arrays | {_NAMES: np.frombuffer("\n".join(variants).encode(), np.uint8)}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        save({name: array.copy(order="C") for name, array in arrays.items()}, metadata)
    )


def read_arrays(path: Path) -> tuple[dict[str, Any], list[str], Weights]:
    try:
        with safe_open(path, "numpy") as file:
            facts = json.loads((file.metadata() or {})["snplearn"])
            if facts["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} was saved by a later snplearn. Upgrade snplearn to use it."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        names = arrays.pop(_NAMES).tobytes().decode()
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is damaged or is not a snplearn model ({error}).") from error
    return facts, names.split("\n") if names else [], arrays


class Added(NamedTuple):
    """A linear score that is added to a model's own."""

    variants: list[str]
    effects: Floats
    mean: Floats
    weight: float  # of the whole

    @property
    def weighted(self) -> Floats:
        return self.weight * self.effects


@dataclass(frozen=True)
class SavedModel:
    model: str  # its name
    method: str
    snp_set: str
    split: int
    build: str
    variants: list[str]
    weights: Weights
    kind: str = CASE_CONTROL.name  # of trait
    burdens: dict[str, Burden] = field(default_factory=dict)  # those of `variants` that are
    outside: Added | None = None  # from an outside GWAS
    masks: dict[str, Any] = field(default_factory=dict)  # the `import` that its study was read with
    format_version: int = FORMAT_VERSION

    @property
    def all_variants(self) -> list[str]:
        return self.variants + (self.outside.variants if self.outside else [])

    def score(self, genotypes: Genotypes) -> Floats:
        """On its kind's scale, from the genotypes of `variants` in that order, less the `outside` part."""
        return method_named(self.method).model().score(self.weights, genotypes)

    def save(self, folder: Path) -> Path:
        facts = {
            name: getattr(self, name)
            for name in ("model", "method", "snp_set", "split", "build", "kind", "masks")
        }
        if self.burdens:
            facts["burdens"] = {name: each.model_dump() for name, each in self.burdens.items()}
        variants, arrays = self.variants, self.weights
        if self.outside:
            variants = variants + self.outside.variants
            arrays = arrays | {
                _OUTSIDE: np.array([self.outside.effects, self.outside.mean], np.float32)
            }
            facts["outside"] = self.outside.weight
        write_arrays(path := model_path(folder, self.split), facts, variants, arrays)
        return path

    @classmethod
    def load(cls, path: Path) -> SavedModel:
        facts, variants, weights = read_arrays(path)
        method = str(facts.setdefault("method", facts.get("model")))  # format 1 had no named models
        if not (method.isidentifier() and (PACKAGE / "methods" / method / "model.py").is_file()):
            raise InputError(f"{path} holds no model that this snplearn has. Upgrade snplearn.")
        burdens = {name: Burden(**each) for name, each in facts.pop("burdens", {}).items()}
        if "outside" in facts:
            effects, mean = weights.pop(_OUTSIDE)
            own = len(variants) - len(effects)
            variants, facts["outside"] = (
                variants[:own],
                Added(variants[own:], effects, mean, facts["outside"]),
            )
        return cls(**facts, variants=variants, weights=weights, burdens=burdens)
