"""Run any method over the splits of a study."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Flags, Indices, evenly
from snplearn.core.errors import InputError
from snplearn.core.parallel import Shard, parallel
from snplearn.core.tables import stacked
from snplearn.methods.spec import Instance
from snplearn.methods.view import View
from snplearn.traits.roles import FINAL, FIT, TEST, VALIDATION
from snplearn.traits.study import Study

FINAL_SAMPLE = 2000  # people, who show how the final fit's scores lie
PREDICTORS = "predictors"

Rankings = dict[int, Ranking]  # by split


def views_of(
    study: Study,
    name: str,
    snp_set: Indices,
    seed: int,
    splits: Iterable[int],
    device: str = "cpu",
    final_people: Flags | None = None,
) -> list[View]:
    def roles_in(split: int) -> list[Indices]:
        if split != FINAL:
            return [study.participants.members(split, role) for role in (FIT, VALIDATION, TEST)]
        assert final_people is not None
        fit = study.participants.by_id(final_people)
        return [fit, fit[evenly(len(fit), FINAL_SAMPLE)], fit[:0]]

    def view_of(split: int) -> View:
        fit, validation, test = roles_in(split)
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
            which = "the final fit" if view.split == FINAL else f"split {view.split}"
            raise InputError(
                f"{view.name} is to use ranks {first} to {last}, but {which} ranks "
                f"only {len(ranking.places):,} variants of this SNP set. Widen the set, or lower its "
                "ranks or its ranker's `min_maf`."
            )
        pairs = ranking.pairs[np.isin(ranking.pairs, places).all(axis=1)]
        limited.append(replace(view, places=places, pairs=pairs))
    return limited


def each_split[Result](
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
