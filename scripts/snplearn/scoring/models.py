"""The folder of saved models that users keep: MODEL/SNP_SET/split_N.safetensors and a reference."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from snplearn.errors import InputError
from snplearn.methods.saved import SavedModel
from snplearn.scoring.pgs_catalog import write_scoring_file
from snplearn.scoring.reference import FILE_NAME, Reference

_MODELS = "split_*.safetensors"


def publish(fits: Sequence[str], reference: Reference, folder: Path) -> None:
    """Gather the models from the folders of their jobs, each named MODEL/SNP_SET/SHARD."""
    for fit in map(Path, fits):
        target = folder.joinpath(*fit.parts[-3:-1])
        target.mkdir(parents=True, exist_ok=True)
        for path in fit.glob(_MODELS):
            shutil.copy(path, target)
    for scores in folder.glob("prs/*"):
        write_scoring_file(_load(scores), scores / "pgs_catalog.txt.gz")
    reference.save(folder)


def load_models(folder: Path) -> tuple[list[SavedModel], Reference | None]:
    """From the whole folder, or from one model's or one SNP set's folder within it."""
    models = _load(folder)
    if not models:
        raise InputError(f"{folder} holds no saved models. Name a run's results/models folder.")
    if len({(model.model, model.snp_set, model.split) for model in models}) < len(models):
        raise InputError(
            f"{folder} holds the models of several runs. Name one results/models folder."
        )
    places = [place / FILE_NAME for place in (folder.resolve(), *folder.resolve().parents[:2])]
    found = next(filter(Path.is_file, places), None)
    return models, Reference.load(found) if found else None


def _load(folder: Path) -> list[SavedModel]:
    paths = [path for depth in range(3) for path in folder.glob("*/" * depth + _MODELS)]
    return sorted(
        map(SavedModel.load, paths), key=lambda each: (each.model, each.snp_set, each.split)
    )
