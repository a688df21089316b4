"""Explain the boosted trees: Boruta's test against shuffled copies, SHAP interactions and UMAP."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
import xgboost
from scipy.sparse import csr_array, hstack
from scipy.special import bdtr
from scipy.stats import false_discovery_control

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Indices, evenly
from snplearn.methods import trees
from snplearn.methods.boruta.settings import BorutaSettings
from snplearn.methods.results import Explanation
from snplearn.methods.view import View
from snplearn.stats.embedding import embed
from snplearn.traits.participants import trait_of

ALPHA = 0.05
REFIT_RATE = 0.3
FEWEST_SHADOWS = 50  # the best of only a few copies is too easy to beat
MOST_SURVIVORS = 50
INTERACTION_PEOPLE = 300
DECISIONS = {1: "accepted", 0: "undecided", -1: "rejected"}
FEWEST_MAPPED = 30
VARIANTS_DRAWN, PAIRS_DRAWN, PEOPLE_DRAWN = 12, 3, 500
ALONE = -1


def explain(view: View, settings: BorutaSettings) -> Explanation:
    """Nominates accepted variants by mean |SHAP|, and pairs of survivors by their interaction."""
    (member,) = view.members.values()
    booster, tuned = trees.load(member.model.weights, view.threads)
    values = trees.features(view.genotypes_of(view.fit, member.places))
    rows, residual = trees.shap_people(view), view.null.residual(view.fit)
    shap = trees.shap_values(booster, values[rows])[:, :-1]
    importance = np.abs(shap).mean(axis=0)
    used = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance)]

    # Longer steps go as far in fewer trees, and rank the variants alike.
    rate = max(tuned["learning_rate"], REFIT_RATE)
    rounds = math.ceil(booster.num_boosted_rounds() * tuned["learning_rate"] / rate)

    def refit(columns: csr_array, *item: str | int) -> xgboost.Booster:
        parameters = trees.parameters(view, *item, **tuned | {"learning_rate": rate})
        return xgboost.train(parameters, trees.training_matrix(view, columns, residual), rounds)

    def importance_of(columns: csr_array, round_: int) -> Floats:
        return np.abs(trees.shap_values(refit(columns, round_), columns[rows])[:, :-1]).mean(axis=0)

    carriers = _minor_dosages(values[:, used])
    decision = boruta(carriers, importance_of, settings.rounds, view.random("shadows"))
    accepted, survivors = used[decision == 1], used[decision >= 0][:MOST_SURVIVORS]
    first, second = np.triu_indices(len(survivors), 1)
    strength = np.zeros(len(first))
    if len(first):
        columns = _minor_dosages(values[:, survivors])
        some = columns[rows[:INTERACTION_PEOPLE]]
        pairwise = trees.shap_values(refit(columns, "pairs"), some, interactions=True)
        strength = 2 * np.abs(pairwise).mean(axis=0)[first, second]
    places = member.places
    ranking = Ranking.by_importance(places[accepted], importance[accepted])
    ranking = ranking.with_pairs(places[survivors[np.c_[first, second]]], strength)
    ends = np.sort(ranking.pairs, axis=1)
    held_out = trees.features(
        view.genotypes.take(places).for_people(view.test[: trees.SHAP_PEOPLE])
    )
    in_test = np.abs(trees.shap_values(booster, held_out)[:, :-1]).mean(axis=0)
    mapped = pd.DataFrame(shap[:, survivors if len(survivors) > 1 else used[:2]]).rename(
        columns=str
    )
    drawn, interacting = evenly(len(rows), PEOPLE_DRAWN), ranking.pairs[ranking.pair_importance > 0]
    points = _points(places, values[rows[drawn]], shap[drawn], used, interacting)
    tables = {
        "pairs": pd.DataFrame(
            {"first": ends[:, 0], "second": ends[:, 1], "shap": ranking.pair_importance}
        ),
        "variants": pd.DataFrame(
            {
                "place": places[used],
                "shap": importance[used],
                "shap_in_test": in_test[used],
                "decision": decision,
            }
        ),
        "points": points.head(len(points) * (view.split == 1)),
        "values": mapped.assign(person=view.fit.people[rows]).head(len(rows) * (view.split == 1)),
    }
    return Explanation(tables, ranking)


def _points(
    places: Indices, values: Array, shap: Array, used: Indices, pairs: Indices
) -> pd.DataFrame:
    """Some people's dosage and SHAP value at each top variant, and at each top pair's first member.

    Each variant's rows are sorted on their own, so that no person's can be joined up.
    """
    columns = pd.Index(places).get_indexer(pairs[:PAIRS_DRAWN].ravel()).reshape(-1, 2)
    units = [(own, ALONE) for own in used[:VARIANTS_DRAWN]] + list(map(tuple, columns))
    tables = [
        pd.DataFrame(
            {
                "place": places[own],
                "partner": ALONE if other == ALONE else places[other],
                "dosage": values[:, own],
                "partner_dosage": np.nan if other == ALONE else values[:, other],
                "shap": shap[:, own],
            }
        ).sort_values(["shap", "dosage", "partner_dosage"])
        for own, other in units
    ]
    empty = pd.DataFrame(
        columns=["place", "partner", "dosage", "partner_dosage", "shap"], dtype=int
    )
    return pd.concat(tables) if tables else empty


def _minor_dosages(values: Array) -> csr_array:
    """Trees grow twice as fast on carriers alone. A missing call counts as no copy."""
    turned = np.nanmean(values, axis=0) > 1
    return csr_array(np.nan_to_num(np.where(turned, 2 - values, values)))


def boruta(
    values: csr_array,
    importance_of: Callable[[csr_array, int], Floats],
    rounds: int,
    rng: np.random.Generator,
) -> Array:
    """1 for each accepted column, -1 for rejected and 0 for undecided.

    `importance_of(columns, round)` refits, and gives each column's importance.
    """
    decision, hits = np.zeros((2, values.shape[1]), int)
    for round_ in range(1, rounds + 1):
        if not (decision == 0).any():
            break
        live = np.flatnonzero(decision >= 0)
        # Whole people are shuffled, so the copies have the LD of the variants.
        real, copies = values[:, live], math.ceil(FEWEST_SHADOWS / len(live))
        shadows = [real[rng.permutation(real.shape[0])] for _ in range(copies)]
        importance = importance_of(hstack([real, *shadows], "csr"), round_)
        hits[live] += importance[: len(live)] > importance[len(live) :].max()
        for verdict, p in ((1, bdtr(round_ - hits, round_, 0.5)), (-1, bdtr(hits, round_, 0.5))):
            passed = (false_discovery_control(p) <= ALPHA) & (p <= ALPHA / round_)
            decision[passed & (decision == 0)] = verdict
    return decision


def summarise(
    tables: dict[str, pd.DataFrame], variants: pd.DataFrame, samples: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    splits, names = tables["variants"]["split"].nunique(), variants["variant"].array
    decisions = {name: tables["variants"]["decision"] == code for code, name in DECISIONS.items()}
    sums = (
        tables["variants"]
        .assign(**decisions)
        .groupby("place")[["shap", "shap_in_test", *decisions]]
        .sum()
    )
    sums[["shap", "shap_in_test"]] /= max(splits, 1)
    facts = variants.reindex(index=sums.index, columns=["variant", "id", "gene"]).astype("str")
    pairs = tables["pairs"].query("shap > 0")
    pairs = pairs.assign(variant=names.take(pairs["first"]), partner=names.take(pairs["second"]))
    strength = pairs.groupby(["variant", "partner"])["shap"].sum() / max(splits, 1)
    points = tables["points"]
    named = {
        name: variants["variant"].reindex(points[column]).array
        for name, column in (("variant", "place"), ("partner", "partner"))
    }
    return {
        "shap_values": points.assign(**named)[
            ["variant", "partner", "dosage", "partner_dosage", "shap"]
        ],
        "boruta": facts.join(sums).sort_values("shap", ascending=False, kind="stable"),
        "shap_interactions": strength.sort_values(ascending=False).reset_index(),
        "shap_umap": _umap(tables["values"], samples),
    }


def _umap(table: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """The first split's fit people, unnamed, laid out by their unscaled SHAP values."""
    values = table.drop(columns=["split", "person"]).dropna(axis=1).to_numpy()
    distinct, point = np.unique(values, axis=0, return_inverse=True)
    layout: Floats = np.zeros((len(distinct), 2))
    layout[:, : min(distinct.shape[1], 2)] = distinct[:, :2]  # a few points need no embedding
    if len(distinct) >= FEWEST_MAPPED:
        layout = embed(distinct)
    mapped = samples.loc[table["person"], ["apoe"]].assign(
        umap1=layout[point, 0], umap2=layout[point, 1]
    )
    trait = trait_of(samples)
    name = "status" if trait.kind.has_cases else "high"
    mapped.insert(0, name, trait.is_high[table["person"]].astype(int))
    return mapped.sort_values(["umap1", "umap2", name])
