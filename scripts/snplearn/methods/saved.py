"""Saved models: one safetensors file each, holding weights and variant names only."""

import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from snplearn.arrays import Floats, Weights
from snplearn.errors import InputError
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods import registry

FORMAT_VERSION = 1


def model_path(folder: Path, split: int) -> Path:
    return folder / f"split_{split}.safetensors"


@dataclass(frozen=True)
class SavedModel:
    model: str
    snp_set: str
    split: int
    build: str
    variants: list[str]
    weights: Weights

    def score(self, genotypes: Genotypes) -> Floats:
        """Log odds, from the genotypes of `variants` in that order."""
        scores: Floats = registry.load(self.model).score(self.weights, genotypes)
        return scores

    def save(self, folder: Path) -> Path:
        facts = {name: value for name, value in vars(self).items() if name != "weights"}
        metadata = {"snplearn": json.dumps({"format_version": FORMAT_VERSION, **facts})}
        folder.mkdir(parents=True, exist_ok=True)
        path = model_path(folder, self.split)
        save_file(
            {name: array.copy(order="C") for name, array in self.weights.items()}, path, metadata
        )
        return path

    @classmethod
    def load(cls, path: Path) -> "SavedModel":
        try:
            with safe_open(path, "numpy") as file:
                facts = json.loads((file.metadata() or {})["snplearn"])
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, KeyError) as error:
            raise InputError(f"{path} is damaged or is not a snplearn model ({error}).") from error
        if facts.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a later snplearn. Upgrade snplearn to use it.")
        return cls(**facts, weights=weights)
