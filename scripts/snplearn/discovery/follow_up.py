"""What is asked of the hits once they are confirmed. None of it can add a hit."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.annotation.summary_statistics import match_statistics
from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.multiplicity import ALPHA
from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Indices
from snplearn.core.parallel import parallel
from snplearn.discovery.enrichment import with_bh
from snplearn.discovery.held_out import ANY
from snplearn.genotypes import apoe
from snplearn.genotypes.lifting import Chain
from snplearn.traits.kinds import kind_in
from snplearn.traits.study import Study

SEPARATED_ERROR = 10


def lead_places(loci: pd.DataFrame, snp_set: str, variants: pd.DataFrame) -> Indices:
    """One variant per locus of a table of hits or candidates, best first, pairs' members included."""
    loci = loci[(loci["method"] == ANY) & (loci["snp_set"] == snp_set)]
    both = pd.DataFrame(
        {
            key: loci[[key, partner]].to_numpy().ravel()
            for key, partner in (("variant", "partner"), ("locus", "partner_locus"))
        }
    )
    places: Indices = pd.Index(variants["variant"]).get_indexer(
        both.dropna().drop_duplicates("locus")["variant"]
    )
    return places


def with_genes(
    leads: Indices, genes: pd.DataFrame, variants: pd.DataFrame
) -> tuple[pd.DataFrame, Indices]:
    """Give each confirmed gene its lead among the `variants`, unless a locus has one in it already."""
    confirmed = genes[genes["confirmed"].astype(bool)]
    places = pd.Index(variants["variant"]).get_indexer(confirmed["variant"])
    names, variants = confirmed["gene"][places >= 0].astype("str"), variants.reset_index(drop=True)
    places = places[places >= 0]
    # Where genes overlap, the one that was tested counts, if the GTF knows it by that name.
    known = names.isin(variants["gene"].unique()).to_numpy()
    variants.loc[places[known], "gene"] = names[known].array
    new = ~variants["gene"].iloc[places].isin(variants["gene"].iloc[leads]).to_numpy()
    return variants, np.r_[leads, np.unique(places[new])]


def interactions(study: Study, places: Indices, threads: int) -> pd.DataFrame:
    """Wald's test of the product of every two variants, in all unrelated people.

    Those people chose the variants, so this explores and does not confirm.
    """
    tests = LikelihoodTests(NullModel.of_unrelated(study.participants))
    places = np.sort(places)
    calls = study.genotypes.for_people(tests.null.people).calls(places)
    in_apoe = apoe.in_region(study.variants)[places]
    names = study.variants["variant"].to_numpy()[places]
    pairs = [
        [a, b] for a, b in combinations(range(len(places)), 2) if not (in_apoe[a] and in_apoe[b])
    ]
    rows = parallel(
        lambda pair: (*names[pair], *tests.product(calls[pair])), pairs, threads, "interactions"
    )
    table = pd.DataFrame(rows, columns=["variant", "partner", "beta", "standard_error", "p"])
    return with_bh(table).assign(separated=table["standard_error"] > SEPARATED_ERROR)


def replicate(
    hits: pd.DataFrame, variants: pd.DataFrame, path: Path, build: str, chains: Sequence[Chain] = ()
) -> pd.DataFrame:
    """Each confirmed variant in an outside GWAS. It replicates at BH 0.05, in the same direction."""
    own, kind = hits[(hits["method"] == ANY) & hits["partner"].isna()], kind_in(hits)
    outside = (
        match_statistics(path, variants, build, chains)
        .set_axis(variants["variant"])
        .loc[own["variant"]]
        .set_axis(own.index)
    )
    table = own[["snp_set", "variant", "locus", "gene", "novel", kind.effect]].assign(
        **{f"outside_{kind.effect}": kind.shown(outside["beta"])}, p=10 ** -outside["neg_log10_p"]
    )
    table = pd.concat(
        [
            with_bh(table.head(0)),
            *(with_bh(rows) for _, rows in table.groupby("snp_set", sort=False)),
        ]
    )
    agreement = (table[kind.effect] - kind.no_effect) * outside["z"].reindex(table.index)
    outcome = replication_outcome(table["p_bh"], agreement < 0)
    unknown = (outcome == "replicated") & ~(agreement > 0)
    return table.assign(outcome=np.where(unknown, "direction unknown", outcome))


def replication_outcome(adjusted_p: pd.Series[float], opposite: pd.Series[bool]) -> Array:
    outcomes = {
        "untested": adjusted_p.isna(),
        "not replicated": adjusted_p > ALPHA,
        "opposite direction": opposite,
    }
    return np.select(list(outcomes.values()), list(outcomes), "replicated")
