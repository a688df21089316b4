"""Run any registered method over every split of a study."""

from collections import defaultdict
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
from snplearn.methods.saved import SavedModel, model_path
from snplearn.methods.view import NO_PARTNER, Fitted, Member, View
from snplearn.parallel import parallel

MOST_IMPORTANT = 5000  # variants, and pairs, whose importance is kept

Result = TypeVar("Result")


def views_of(
    study: Study, method: str, pool: Indices, seed: int, splits: range | None = None
) -> list[View]:
    return [
        View.of(study, seed, method, split, pool)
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


def with_members(
    views: list[View], folders: Mapping[str, str], scores: Sequence[str]
) -> list[View]:
    """Give each view the models that its method builds on, with their validation scores."""
    if not views or not folders:
        return views
    names = pd.Index(views[0].variants["variant"])
    known = pd.concat(
        pd.read_parquet(path, filters=[("role", "==", VALIDATION)]) for path in scores
    )
    validation = known.groupby(["model", "split"])["score"]

    def member(name: str, split: int) -> Member:
        model = SavedModel.load(model_path(Path(folders[name]), split))
        return Member(
            model, names.get_indexer(model.variants), validation.get_group((name, split)).to_numpy()
        )

    return [
        replace(view, members={name: member(name, view.split) for name in folders})
        for view in views
    ]


def prepared_views(
    study: Study, method: str, files: Mapping[str, Any], plan: Mapping[str, Any]
) -> list[View]:
    """The views of one job. `plan` has its seed, splits, selection of ranks and members."""
    first, last = plan["splits"]
    views = views_of(
        study, method, np.load(files["pool"]), plan["seed"], study.cohort.splits[first - 1 : last]
    )
    if plan["selection"]:
        views = narrowed(views, pd.read_parquet(files["ranking"]), *plan["selection"][1:])
    return with_members(views, plan["members"], files.get("member_scores", []))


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


def run_model(
    study: Study,
    views: list[View],
    settings: dict[str, Any],
    *,
    snp_set: str,
    build: str,
    folder: Path,
    threads: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit and save a model per split. Returns held-out people's scores, and the importances."""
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
    return by_split(views, scores), by_split(views, importance)


def run_score(views: list[View], settings: dict[str, Any], folder: Path, threads: int) -> None:
    """Save each kind of table that a score gives, for these splits."""
    folder.mkdir(parents=True, exist_ok=True)
    if not views:
        return
    method = registry.load(views[0].key[1])
    results = list(each_split(lambda view: method.assess(view, settings), views, threads))
    for name in results[0]:
        by_split(views, [tables[name] for tables in results]).to_parquet(folder / f"{name}.parquet")


def read_score(folders: Sequence[str], kind: str = "*") -> dict[str, pd.DataFrame]:
    """What the shards of `run_score` saved, by kind."""
    parts = defaultdict(list)
    for path in (
        path for folder in folders for path in sorted(Path(folder).glob(f"{kind}.parquet"))
    ):
        parts[path.stem].append(pd.read_parquet(path))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def by_snp_set(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat(tables, names=["snp_set", None])
    return stacked.reset_index("snp_set").reset_index(drop=True)
