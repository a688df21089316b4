"""The folders of tables that a method's jobs write, and the views that one job works on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from snplearn.cohort.splits import VALIDATION
from snplearn.cohort.study import Study
from snplearn.methods.registry import METHODS
from snplearn.methods.running import narrowed, views_of
from snplearn.methods.saved import SavedModel, model_path
from snplearn.methods.view import Member, View
from snplearn.parallel import Shard
from snplearn.workflow.nesting import nested


def save_tables(tables: Mapping[str, pd.DataFrame], folder: str | Path) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for kind, table in tables.items():
        table.to_parquet(Path(folder) / f"{kind}.parquet")


def read_tables(folders: Sequence[str], kind: str = "*") -> dict[str, pd.DataFrame]:
    """What the jobs saved, joined by kind."""
    parts = defaultdict(list)
    for folder in folders:
        for path in sorted(Path(folder).glob(f"{kind}.parquet")):
            parts[path.stem].append(pd.read_parquet(path))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def read_importance(folders: Sequence[str]) -> pd.DataFrame:
    """split, place, partner and importance, best first within each split."""
    table = read_tables(folders, "importance")["importance"]
    if "depth" not in table:
        return table
    # Each job kept the best `depth` of its own variants.
    table = table.sort_values(["split", "importance"], ascending=[True, False], kind="stable")
    return table[table.groupby("split").cumcount() < table.pop("depth")].reset_index(drop=True)


def load_views(
    study: Study, method: str, files: Mapping[str, Any], job: Mapping[str, Any], shard: Shard
) -> list[View]:
    """One job's share of the splits or, for a ranker that is cut that way, of the variants."""
    pool, splits = np.load(files["pool"]), study.cohort.splits[: job["splits"]]
    if METHODS[method].by_variants:
        pool = pool[shard.of(len(pool), study.genotypes.block)]
    else:
        splits = splits[shard.of(len(splits))]
    views = views_of(study, method, pool, job["seed"], splits, job["device"]) if len(pool) else []
    if job["selection"]:
        views = narrowed(views, read_importance(files["ranking"]), *job["selection"][1:])
    if files.get("scans"):
        scanned = dict(list(read_tables(files["scans"])["scanned"].groupby("split")))
        views = [replace(view, scanned=scanned[view.split]) for view in views]
    for name, folders in nested("members", files).items():
        views = _with_member(views, name, folders, study.variants)
    return views


def _with_member(
    views: list[View], name: str, folders: Sequence[str], variants: pd.DataFrame
) -> list[View]:
    """Give each view a model that its method builds on, with its validation scores."""
    scores, names = read_tables(folders, "scores")["scores"], pd.Index(variants["variant"])
    validation = scores[scores["role"] == VALIDATION].groupby("split")["score"]

    def member(split: int) -> Member:
        paths = (model_path(Path(folder), split) for folder in folders)
        model = SavedModel.load(next(filter(Path.exists, paths)))
        places = names.get_indexer(model.variants)
        return Member(model, places, validation.get_group(split).to_numpy())

    return [replace(view, members=view.members | {name: member(view.split)}) for view in views]
