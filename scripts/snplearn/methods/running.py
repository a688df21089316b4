"""Run any method over the splits of a study."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.core.errors import InputError
from snplearn.core.parallel import Shard, parallel
from snplearn.core.tables import stacked
from snplearn.methods.saved import SavedModel
from snplearn.methods.spec import Instance
from snplearn.methods.view import View
from snplearn.traits.roles import FIT, TEST, VALIDATION
from snplearn.traits.study import Study

MOST_IMPORTANT = 5000  # variants, and pairs, whose importance is kept
PREDICTORS = "predictors"

Result = TypeVar("Result")
Rankings = dict[int, Ranking]  # by split


def views_of(
    study: Study, name: str, snp_set: Indices, seed: int, splits: range, device: str = "cpu"
) -> list[View]:
    def view_of(split: int) -> View:
        fit, validation, test = (
            study.participants.members(split, role) for role in (FIT, VALIDATION, TEST)
        )
        everyone = study.participants.everyone.for_training(fit)
        return View(
            seed=seed,
            name=name,
            split=split,
            variants=study.variants,
            genotypes=study.genotypes,
            fit=everyone.take(fit),
            validation=everyone.take(validation),
            test=test,
            snp_set=snp_set,
            places=snp_set,
            ontology=study.ontology,
            device=device,
        )

    return list(map(view_of, splits))


def narrowed(views: list[View], rankings: Rankings, first: int, last: int) -> list[View]:
    """Limit each view to its split's ranks `first` to `last`, and to the pairs among them."""
    limited = []
    for view in views:
        ranking = rankings.get(view.split, Ranking())
        if not len(places := ranking.places[first - 1 : last]):
            raise InputError(
                f"{view.name} is to use ranks {first} to {last}, but split {view.split} ranks "
                f"only {len(ranking.places):,} variants of this SNP set. Widen the set, or lower its "
                "ranks or its ranker's `min_maf`."
            )
        pairs = ranking.pairs[np.isin(ranking.pairs, places).all(axis=1)]
        limited.append(replace(view, places=places, pairs=pairs))
    return limited


def each_split(
    work: Callable[[View], Result], views: list[View], threads: int
) -> dict[int, Result]:
    """Splits run side by side. With fewer splits than threads, each gets the spare ones."""
    together = min(threads, len(views))
    views = [replace(view, threads=threads // together) for view in views]
    results = list(parallel(work, views, together, views[0].name))
    return {view.split: result for view, result in zip(views, results, strict=True)}


def run_ranker(ranker: Instance, views: list[View], depth: int, threads: int) -> Rankings:
    views = [replace(view, name=ranker.name, threads=threads) for view in views]
    rankings = ranker.spec.ranker().rank(views, ranker.settings, depth)
    return {view.split: ranking for view, ranking in zip(views, rankings, strict=True)}


def run_scan(
    ranker: Instance, views: list[View], step: int, shard: Shard, threads: int
) -> pd.DataFrame:
    """One job's share of one of a ranker's passes."""
    ranks = ranker.spec.ranks
    assert ranks
    assert ranks.scanner
    scan = ranks.scanner().scan
    return stacked(
        {
            view.split: scan(replace(view, threads=threads), ranker.settings, step, shard)
            for view in views
        },
        "split",
    )


def run_model(
    model: Instance, views: list[View], *, snp_set: str, build: str, folder: Path, threads: int
) -> tuple[pd.DataFrame, Rankings]:
    """Fit and save a model per split. Returns validation and test scores, and the importance."""
    code = model.spec.model()

    def fit_and_score(view: View) -> tuple[pd.DataFrame, Ranking]:
        fitted = code.fit(view, model.settings)
        variants, first_burden = view.names.iloc[fitted.places].tolist(), len(view.variants)
        burdens = fitted.places[fitted.places >= first_burden] - first_burden
        path = SavedModel(
            model.name,
            model.method,
            snp_set,
            view.split,
            build,
            variants,
            fitted.weights,
            view.fit.trait.kind.name,
            view.burdens.described(burdens) if view.burdens else {},
        ).save(folder)
        # Scores come from the file, so they are what a later user of it would get.
        saved, genotypes = SavedModel.load(path), view.genotypes.take(fitted.places)

        def scored(role: int, people: Indices, known: Floats | None = None) -> pd.DataFrame:
            scores = saved.score(genotypes.for_people(people)) if known is None else known
            if not np.isfinite(scores).all():
                raise InputError(
                    f"{model.name} gave scores that are not numbers. Check its settings."
                )
            return pd.DataFrame({"person": people, "role": role, "score": scores.astype(float)})

        tested = scored(TEST, view.test).join(pd.DataFrame(fitted.parts).add_prefix("part_"))
        scores = pd.concat(
            [scored(VALIDATION, view.validation.people, fitted.validation_scores), tested]
        )
        is_variant = np.arange(len(view.genotypes)) < first_burden
        return scores, fitted.importance.among(is_variant).head(MOST_IMPORTANT)

    results = each_split(fit_and_score, views, threads)
    scores = stacked({split: scores for split, (scores, _) in results.items()}, "split")
    return scores.assign(model=model.name, snp_set=snp_set), {
        split: ranking for split, (_, ranking) in results.items()
    }


def run_explainer(
    explainer: Instance, views: list[View], threads: int
) -> tuple[dict[str, pd.DataFrame], Rankings]:
    """Each of its tables over all splits, with any PREDICTORS among them, and the importance."""
    code = explainer.spec.explainer()
    results = each_split(lambda view: code.explain(view, explainer.settings), views, threads)
    tables: dict[str, dict[int, pd.DataFrame]] = defaultdict(dict)
    for split, result in results.items():
        for name, table in (result.tables | {PREDICTORS: result.predictors}).items():
            if table is not None:
                tables[name][split] = table
    return {name: stacked(each, "split") for name, each in tables.items()}, {
        split: result.importance for split, result in results.items()
    }
