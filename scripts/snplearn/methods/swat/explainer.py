"""The phenotype influence score (PIS) of the variants in SWAT's best fragments."""

import math

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats
from snplearn.methods.results import Explanation
from snplearn.methods.swat.scanner import Genome, fragment_scores, influence, with_scan
from snplearn.methods.swat.settings import SwatSettings
from snplearn.methods.view import View


def explain(view: View, settings: SwatSettings) -> Explanation:
    """PIS is flat over neighbours, so each kept fragment nominates its best variant by the 2-df test."""
    view, genome = with_scan(view, settings), Genome(view, settings)
    table, fragments = influence(view, genome), fragment_scores(view, genome)
    table["peak"] = table.groupby("fragment")["pis"].transform("max")
    nominees = table.sort_values("evidence", ascending=False, kind="stable").drop_duplicates(
        "fragment"
    )
    tables = {"pis": table[["place", "pis"]], "fragments": fragments.drop(columns="start")}
    return Explanation(
        tables, Ranking.by_importance(nominees["place"].to_numpy(), nominees["peak"].to_numpy())
    )


def summarise(
    tables: dict[str, pd.DataFrame], variants: pd.DataFrame, samples: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Means over splits. Where a split slid no window over a variant, its fragment's score stands in."""
    pis = tables["pis"].pivot(index="place", columns="split", values="pis")
    fragments = tables["fragments"].pivot(
        index=["place", "last_place"], columns="split", values="score"
    )
    first, last = (fragments.index.get_level_values(level) for level in (0, 1))
    own_fragment = fragments.iloc[np.searchsorted(last, pis.index)].set_axis(pis.index)

    def described(scores: pd.DataFrame, name: str) -> dict[str, Floats]:
        z = (
            ((scores - fragments.mean()) / fragments.std().replace(0, np.nan))
            .mean(axis=1)
            .to_numpy()
        )
        return {
            name: scores.mean(axis=1).to_numpy(),
            "z": z,
            "neg_log10_p": -log_ndtr(-z) / math.log(10),
        }

    facts = variants.reindex(index=pis.index, columns=["variant", "id", "gene"]).astype("str")
    scores = facts[["variant"]].assign(
        **described(pis.fillna(own_fragment), "pis"),
        splits=pis.count(axis=1),
        **facts[["id", "gene"]],
    )
    names = variants["variant"].array
    ends = pd.DataFrame({"variant": names.take(first), "last_variant": names.take(last)})
    return {
        "swat": scores.sort_values("pis", ascending=False, kind="stable"),
        "swat_fragments": ends.assign(**described(fragments, "score")),
    }
