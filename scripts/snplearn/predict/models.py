"""The folder of saved models that users keep: MODEL/SNP_SET/*.safetensors, and a reference."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.methods.saved import SavedModel, model_path
from snplearn.predict.manifest import MANIFEST, verified_files, write_manifest
from snplearn.predict.pgs_catalog import write_scoring_file
from snplearn.predict.reference import FILE_NAME, Reference
from snplearn.traits.roles import FINAL

_MODELS = ["final.safetensors", "split_*.safetensors"]


def publish(fits: Sequence[str], exported: list[str], reference: Reference, folder: Path) -> None:
    """Gather the models from the folders of their jobs, each named MODEL/SNP_SET/SHARD.

    The `exported` ones get a scoring file too.
    """
    for fit in map(Path, fits):
        target = folder.joinpath(*fit.parts[-3:-1])
        target.mkdir(parents=True, exist_ok=True)
        for path in _paths(fit):
            shutil.copy(path, target)
    for scores in (each for name in exported for each in (folder / name).iterdir()):
        write_scoring_file(
            SavedModel.load(model_path(scores, FINAL)), scores / "pgs_catalog.txt.gz"
        )
    reference.save(folder)
    # A SNP set's folder has its own too, so that it can be copied alone.
    for each in [*folder.glob("*/*/"), folder]:
        write_manifest(each)


def load_models(folder: Path) -> tuple[list[SavedModel], Reference | None]:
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
    found = next((place / FILE_NAME for place in above if (place / FILE_NAME).is_file()), None)
    reference = Reference.load(found) if found else None
    if models[0].format_version == 1:
        _require_every_split(folder, models, reference)
    return sorted(models, key=lambda each: (each.model, each.snp_set, each.split)), reference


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
