"""The folder of saved models that users keep: MODEL/SNP_SET/*.safetensors, and a reference."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from snplearn.core.errors import InputError
from snplearn.methods.saved import SavedModel
from snplearn.predict import population
from snplearn.predict.manifest import MANIFEST, verified_files, write_manifest
from snplearn.predict.pgs_catalog import write_scoring_file
from snplearn.predict.population import Population
from snplearn.predict.reference import FILE_NAME, Reference
from snplearn.traits.roles import FINAL

_MODELS = ["final.safetensors", "split_*.safetensors"]


class Saved(NamedTuple):
    models: list[SavedModel]
    reference: Reference | None
    population: Population


def gather(fits: Sequence[str], folder: Path) -> list[SavedModel]:
    """Copy the models from the folders of their jobs, each named MODEL/SNP_SET/SHARD."""
    for fit in map(Path, fits):
        target = folder.joinpath(*fit.parts[-3:-1])
        target.mkdir(parents=True, exist_ok=True)
        for path in _paths(fit):
            shutil.copy(path, target)
    return list(map(SavedModel.load, _paths(folder)))


def publish(saved: Saved, exported: list[str], folder: Path) -> None:
    """Complete the folder of gathered models. The `exported` ones get a scoring file too."""
    for each in saved.models:
        if each.model in exported and each.split == FINAL:
            write_scoring_file(each, folder / each.model / each.snp_set / "pgs_catalog.txt.gz")
    assert saved.reference
    saved.reference.save(folder)
    saved.population.save(folder)
    # A SNP set's folder has its own too, so that it can be copied alone.
    for place in [*folder.glob("*/*/"), folder]:
        write_manifest(place)


def load_models(folder: Path) -> Saved:
    """From the whole folder, or from one model's or one SNP set's folder within it."""
    above = [folder.resolve(), *folder.resolve().parents[:2]]
    listed = verified_files(folder, above)
    paths = _paths(folder)
    models = list(map(SavedModel.load, paths))
    if not models:
        raise InputError(
            f"{folder} holds no saved models. Name a run's results/models folder, or a trait's "
            "under results/by_trait/."
        )
    if len({(model.model, model.snp_set, model.split) for model in models}) < len(models):
        raise InputError(
            f"{folder} holds the models of several runs. Name one results/models folder."
        )
    for path, model in zip(paths, models, strict=True):
        if (listed or model.format_version > 1) and path.resolve() not in listed:
            raise InputError(
                f"{path} is in no {MANIFEST}: that is missing, or the folder mixes two runs. "
                "Copy one run's results/models, whole, into an empty folder."
            )
    study, variants = (
        next(filter(Path.is_file, (place / name for place in above)), None)
        for name in (FILE_NAME, population.FILE_NAME)
    )
    reference = Reference.load(study) if study else None
    if models[0].format_version == 1:
        _require_every_split(folder, models, reference)
    models.sort(key=lambda each: (each.model, each.snp_set, each.split))
    return Saved(
        models, reference, Population.load(variants) if variants else Population.of_models(models)
    )


def _require_every_split(
    folder: Path, models: list[SavedModel], reference: Reference | None
) -> None:
    """All that can be checked of format 1, which has no manifest."""
    count = reference.splits if reference else max(model.split for model in models)
    for name, snp_set in {(model.model, model.snp_set) for model in models}:
        splits = {
            model.split for model in models if (model.model, model.snp_set) == (name, snp_set)
        }
        if splits != set(range(1, count + 1)):
            raise InputError(
                f"{folder} has the splits {sorted(splits)} of {name} on {snp_set}, but its run had {count}. "
                "Copy one run's results/models, whole, into an empty folder."
            )


def _paths(folder: Path) -> list[Path]:
    patterns = ("*/" * depth + name for depth in range(3) for name in _MODELS)
    return sorted(path for pattern in patterns for path in folder.glob(pattern))
