"""Made-up, APOE-like diseases on the real genotypes: a check that the methods invent nothing.

With the causal chromosome removed, p-values should be flat and burdens should not predict onset.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats, Indices
from snplearn.evaluation.regressions import slope
from snplearn.methods.netsnp import explainer as netsnp
from snplearn.methods.netsnp.settings import NetsnpSettings
from snplearn.methods.running import each_split, narrowed
from snplearn.methods.view import View
from snplearn.side_analyses.context import Context, renumbered
from snplearn.side_analyses.qq.analysis import count_p_values, values_at
from snplearn.side_analyses.simulated_diseases.settings import SimulatedDiseasesSettings
from snplearn.traits.case_control import CaseControl

FREQUENCIES = (0.147, 0.076)  # of e4 and e2
FREQUENCY_TOLERANCE = 0.3
NEARBY = 50_000
CONTROL_ODDS = 0.89
CARRIER_CONTROL_ODDS = np.array([0.30, 2.41])
ONSET_PER_COPY = np.array([-8.4, 3.8])
COLUMNS = ["risk_variant", "protective_variant", "risk_dif", "protective_dif", "inflation"]
COLUMNS += ["onset_p_with_chromosome", "onset_p_without_chromosome"]


def run(context: Context, settings: SimulatedDiseasesSettings) -> pd.DataFrame:
    (real,) = context.views(1)
    study, explaining = context.study, context.methods["netsnp"].settings_as(NetsnpSettings)
    pairs = _choose_pairs(real, settings.diseases)
    chroms = study.variants["chrom"].to_numpy()
    if not len(pairs) or len(set(chroms[context.snp_set])) < 2:
        return pd.DataFrame(columns=COLUMNS)
    diseases = [_make_disease(real, pair) for pair in pairs]
    views = renumbered(
        [
            replace(
                real,
                fit=replace(real.fit, trait=CaseControl(status[real.fit.people])),
                validation=replace(
                    real.validation, trait=CaseControl(status[real.validation.people])
                ),
            )
            for status, _ in diseases
        ]
    )
    ranking = context.rank(views, explaining.select, 2 * explaining.top)
    causal_chrom = chroms[pairs[:, 0]]
    elsewhere = {
        split: each.among(chroms != causal_chrom[split - 1]) for split, each in ranking.items()
    }
    without = [
        replace(view, snp_set=view.snp_set[chroms[view.snp_set] != chrom])
        for view, chrom in zip(
            narrowed(views, elsewhere, 1, explaining.top), causal_chrom, strict=True
        )
    ]
    tested = study.participants.unrelated_among(real.test)

    def analyse(view: View) -> list[float]:
        found, onset = netsnp.explain(view, explaining), diseases[view.split - 1][1][real.test]
        assert found.predictors is not None
        burden = found.predictors.eval("risk_weighted - protective_weighted").to_numpy()
        p = slope(onset[tested], burden[tested], study.participants.covariates[real.test[tested]])[
            -1
        ]
        return [
            *found.tables["targets"].set_index("place")["minor_dif"].reindex(pairs[view.split - 1]),
            p,
        ]

    whole = np.array(
        list(
            each_split(
                analyse, narrowed(views, ranking, 1, explaining.top), context.threads
            ).values()
        )
    )
    rest = np.array(list(each_split(analyse, without, context.threads).values()))
    names = study.variants["variant"].to_numpy()[pairs]
    inflation = _inflation(context, real, [status for status, _ in diseases], causal_chrom)
    values = [*names.T, *whole[:, :2].T, inflation, whole[:, 2], rest[:, 2]]
    return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))


def _choose_pairs(view: View, count: int) -> Indices:
    """Pairs near the frequencies of e4 and e2: in one gene or close by first, else the closest."""
    variants = view.variants.iloc[view.snp_set].reset_index(names="place").sort_values("pos")
    maf = np.minimum(variants["frequency"], 1 - variants["frequency"])
    risk, protective = (variants[abs(maf / f - 1) < FREQUENCY_TOLERANCE] for f in FREQUENCIES)
    pairs = pd.merge_asof(
        risk,
        protective.assign(other_pos=protective["pos"]),
        on="pos",
        by="chrom",
        direction="nearest",
    ).dropna(subset="place_y")
    distance = (pairs["pos"] - pairs["other_pos"]).abs()
    together = pairs["gene_x"] == pairs["gene_y"] if "gene_x" in pairs else distance <= NEARBY
    pairs["apart"] = distance.mask(together, 0)
    pairs = pairs.sample(frac=1, random_state=view.random("pairs")).sort_values(
        "apart", kind="stable"
    )
    chosen: Indices = (
        pairs.drop_duplicates("place_y").head(count)[["place_x", "place_y"]].to_numpy(int)
    )
    return chosen


def _make_disease(view: View, pair: Indices) -> tuple[Floats, Floats]:
    """Everyone's status, and the cases' onset age."""
    rng = view.random("disease", *view.variants["variant"].iloc[pair])
    calls = view.genotypes.calls(pair)
    alt_is_minor = view.variants["frequency"].to_numpy()[pair, None] <= 0.5
    copies = np.where(calls < 0, 0, np.where(alt_is_minor, calls, 2 - calls))
    log_odds = -np.log(CONTROL_ODDS) + np.log(CONTROL_ODDS / CARRIER_CONTROL_ODDS) @ (copies > 0)
    is_case = rng.logistic(size=len(log_odds)) < log_odds
    onset = 78 + ONSET_PER_COPY @ copies + rng.normal(0, 8, len(log_odds))
    return is_case.astype(float), np.where(is_case, onset, np.nan)


def _inflation(
    context: Context, view: View, statuses: list[Floats], causal_chrom: Indices
) -> list[float]:
    """-log10 p at the top 5% of the other chromosomes, over the same with labels shuffled."""
    people = view.fit.people[context.study.participants.unrelated_among(view.fit.people)]
    labels = np.array(statuses)[:, people] == 1
    both = np.concatenate([labels, view.random("shuffles").permuted(labels, axis=1)])
    counts = count_p_values(context.study, context.snp_set, people, both, context.threads)
    ratios = []
    for index, chrom in enumerate(causal_chrom):
        rest = np.sum(
            [each[index :: len(labels)] for name, each in counts.items() if name != chrom], axis=0
        )
        observed, shuffled = (values_at(row, np.array([row.sum() // 20 + 1]))[0] for row in rest)
        ratios.append(observed / shuffled if shuffled else np.nan)
    return ratios
