"""What is asked of the hits once they are confirmed. None of it can add a hit."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Indices
from snplearn.biology.enrichment import enriched_sets, enriched_terms, with_bh
from snplearn.biology.gene_sets import read_gene_sets
from snplearn.biology.summary_statistics import match_statistics
from snplearn.cohort.study import Study
from snplearn.discovery.confirm import ALPHA, ANY
from snplearn.genotypes import apoe
from snplearn.methods.running import by_snp_set
from snplearn.parallel import parallel
from snplearn.seeds import stream
from snplearn.stats.genotypic import Associations
from snplearn.tables import read_table
from snplearn.workflow.nesting import nested

SEPARATED_ERROR = 10


def follow_up(
    analysis: str, study: Study, files: Mapping[str, Any], plan: dict[str, Any], threads: int
) -> pd.DataFrame:
    """One of FOLLOW_UPS, for every searched SNP set. `plan` has the build and the seed."""
    hits, candidates = read_table(files["hits"]), read_table(files["candidates"])
    if analysis == "replication":
        return replicate(hits, study.variants, Path(files["statistics"]), plan["build"])

    def of_set(snp_set: str, pool: Indices) -> pd.DataFrame:
        variants = study.variants.iloc[pool]
        if analysis == "interactions":
            leading = lead_places(candidates[candidates["snp_set"] == snp_set], study.variants)
            return interactions(study, leading[: plan["interactions"]["top"]], threads)
        leads = lead_places(hits[hits["snp_set"] == snp_set], variants)
        if analysis == "go_enrichment":
            assert study.ontology is not None  # the plan supplies it
            return enriched_terms(variants, leads, study.ontology)
        genes, sets = pd.read_parquet(files["genes"]), read_gene_sets(Path(files["gene_sets"]))
        return enriched_sets(variants, leads, genes, sets, stream(plan["seed"], analysis, snp_set))

    return by_snp_set(
        {name: of_set(name, np.load(path)) for name, path in nested("pools", files).items()}
    )


def lead_places(loci: pd.DataFrame, variants: pd.DataFrame) -> Indices:
    """One variant per locus of a table of hits or candidates, best first, pairs' members included."""
    loci = loci[loci["method"] == ANY]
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


def interactions(study: Study, places: Indices, threads: int) -> pd.DataFrame:
    """Wald's test of the product of every two variants, in all unrelated people.

    Those people chose the variants, so this explores and does not confirm.
    """
    people = np.flatnonzero(study.cohort.people["unrelated"])
    tests = Associations(study.cohort.status[people], study.cohort.covariates[people])
    places = np.sort(places)
    calls, in_apoe = (
        study.genotypes.of(people).calls(places),
        apoe.in_region(study.variants)[places],
    )
    names = study.variants["variant"].to_numpy()[places]
    pairs = [
        [a, b] for a, b in combinations(range(len(places)), 2) if not (in_apoe[a] and in_apoe[b])
    ]
    rows = parallel(
        lambda pair: (*names[pair], *tests.product(calls[pair])), pairs, threads, "interactions"
    )
    table = pd.DataFrame(rows, columns=["variant", "partner", "beta", "standard_error", "p"])
    return with_bh(table).assign(separated=table["standard_error"] > SEPARATED_ERROR)


def replicate(hits: pd.DataFrame, variants: pd.DataFrame, path: Path, build: str) -> pd.DataFrame:
    """Each confirmed variant in an outside GWAS. It replicates at BH 0.05, in the same direction."""
    own = hits[(hits["method"] == ANY) & hits["partner"].isna()]
    outside = (
        match_statistics(path, variants, build)
        .set_axis(variants["variant"])
        .loc[own["variant"]]
        .set_axis(own.index)
    )
    table = own[["snp_set", "variant", "locus", "gene", "novel", "odds_ratio"]].assign(
        outside_odds_ratio=np.exp(outside["beta"]), p=10 ** -outside["neg_log10_p"]
    )
    table = pd.concat(
        [
            with_bh(table.head(0)),
            *(with_bh(rows) for _, rows in table.groupby("snp_set", sort=False)),
        ]
    )
    opposite = np.log(table["odds_ratio"]) * np.log(table["outside_odds_ratio"]) < 0
    return table.assign(outcome=replication_outcome(table["p_bh"], opposite))


def replication_outcome(adjusted_p: "pd.Series[float]", opposite: "pd.Series[bool]") -> Array:
    outcomes = {
        "untested": adjusted_p.isna(),
        "not replicated": adjusted_p > ALPHA,
        "opposite direction": opposite,
    }
    return np.select(list(outcomes.values()), list(outcomes), "replicated")
