"""Run any registered method over every split of a study."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from snplearn.arrays import Indices
from snplearn.cohort.splits import TEST, VALIDATION
from snplearn.cohort.study import Study
from snplearn.errors import InputError
from snplearn.methods import registry
from snplearn.methods.saved import SavedModel
from snplearn.methods.view import NO_PARTNER, Fitted, View
from snplearn.parallel import Shard, parallel

MOST_IMPORTANT = 5000  # variants, and pairs, whose importance is kept

Result = TypeVar("Result")


def views_of(
    study: Study,
    method: str,
    pool: Indices,
    seed: int,
    splits: range | None = None,
    device: str = "cpu",
) -> list[View]:
    return [
        replace(View.of(study, seed, method, split, pool), device=device)
        for split in (study.cohort.splits if splits is None else splits)
    ]


def narrowed(views: list[View], ranking: pd.DataFrame, first: int, last: int) -> list[View]:
    """Limit each view to its split's ranks `first` to `last`, and to the pairs among them."""
    rows_of = dict(list(ranking.groupby("split")))
    limited = []
    for view in views:
        rows = rows_of.get(view.split, ranking.head(0))
        variants = rows.loc[rows["partner"] == NO_PARTNER, "place"].to_numpy()
        places = variants[first - 1 : last]
        if not len(places):
            raise InputError(
                f"{view.key[1]} is to use ranks {first} to {last}, but split {view.split} ranks "
                f"only {len(variants):,} variants of this SNP set. Widen the set, or lower its "
                "ranks or its ranker's `min_maf`."
            )
        pairs = rows[["place", "partner"]].to_numpy()
        limited.append(
            replace(view, places=places, pairs=pairs[np.isin(pairs, places).all(axis=1)])
        )
    return limited


def each_split(work: Callable[[View], Result], views: list[View], threads: int) -> Iterator[Result]:
    """Splits run side by side. With fewer splits than threads, each gets the spare ones."""
    together = min(threads, len(views))
    views = [replace(view, threads=threads // together) for view in views]
    return parallel(work, views, together, views[0].key[1])


def by_split(views: list[View], tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Stack one table per view."""
    stacked = pd.concat(tables, keys=[view.split for view in views], names=["split", None])
    return stacked.reset_index("split").reset_index(drop=True)


def run_ranker(
    views: list[View], settings: dict[str, Any], depth: int, threads: int
) -> pd.DataFrame:
    """split, place, partner and importance, best first within each split."""
    ranker = registry.load(views[0].key[1])
    return by_split(
        views, ranker.rank([replace(view, threads=threads) for view in views], settings, depth)
    )


def run_scan(
    views: list[View], settings: dict[str, Any], step: int, shard: Shard, threads: int
) -> pd.DataFrame:
    """One job's share of one of a ranker's passes."""
    ranker = registry.load(views[0].key[1])
    return by_split(
        views,
        [ranker.scan(replace(view, threads=threads), settings, step, shard) for view in views],
    )


def run_model(
    study: Study,
    views: list[View],
    settings: dict[str, Any],
    *,
    snp_set: str,
    build: str,
    folder: Path,
    threads: int,
) -> dict[str, pd.DataFrame]:
    """Fit and save a model per split. Returns held-out people's `scores`, and the `importance`."""
    name = views[0].key[1]
    model = registry.load(name)

    def fit_and_score(view: View) -> tuple[pd.DataFrame, pd.DataFrame]:
        fitted: Fitted = model.fit(view, settings)
        variants = study.variants["variant"].iloc[fitted.places].tolist()
        path = SavedModel(name, snp_set, view.split, build, variants, fitted.weights).save(folder)
        # Scores come from the file, so they are what a later user of it would get.
        saved, genotypes = SavedModel.load(path), study.genotypes.take(fitted.places)
        tables = []
        for role, known in ((VALIDATION, fitted.validation_scores), (TEST, None)):
            people = study.cohort.members(view.split, role)
            scores = saved.score(genotypes.of(people)) if known is None else known
            if not np.isfinite(scores).all():
                raise InputError(f"{name} gave scores that are not numbers. Check its settings.")
            tables.append(pd.DataFrame({"person": people, "role": role, "score": scores}))
        if hasattr(model, "parts"):
            parts = model.parts(saved.weights, genotypes.of(view.test))
            tables[-1] = tables[-1].assign(
                **{f"part_{part}": values for part, values in parts.items()}
            )
        variants_and_pairs = fitted.importance.groupby(fitted.importance["partner"] == NO_PARTNER)
        return pd.concat(tables).astype({"score": float}), variants_and_pairs.head(MOST_IMPORTANT)

    scores, importance = zip(*each_split(fit_and_score, views, threads), strict=True)
    return {
        "scores": by_split(views, scores).assign(model=name, snp_set=snp_set),
        "importance": by_split(views, importance),
    }


def run_score(views: list[View], settings: dict[str, Any], threads: int) -> dict[str, pd.DataFrame]:
    """Each kind of table that a score gives."""
    method = registry.load(views[0].key[1])
    results = list(each_split(lambda view: method.assess(view, settings), views, threads))
    return {name: by_split(views, [tables[name] for tables in results]) for name in results[0]}


def by_snp_set(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat(tables, names=["snp_set", None])
    return stacked.reset_index("snp_set").reset_index(drop=True)
