"""Whether confirmed loci gather in GO terms or in gene sets, such as cell types."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from snplearn.annotation.genes import nearest_genes
from snplearn.annotation.ontology import Ontology
from snplearn.core.arrays import Flags, Indices

TERM_SIZES = (5, 500)
UPSTREAM, DOWNSTREAM = 35_000, 10_000
DRAWS = 10_000
FREQUENCY_BINS = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4]


def with_bh(table: pd.DataFrame) -> pd.DataFrame:
    """Add `p_bh` over the rows that have a `p`, and sort by p."""
    tested = table["p"].dropna().astype(float)
    adjusted = pd.Series(
        false_discovery_control(tested) if len(tested) else [], tested.index, float
    )
    return table.assign(p_bh=adjusted).sort_values("p", kind="stable")


def enriched_terms(variants: pd.DataFrame, leads: Indices, ontology: Ontology) -> pd.DataFrame:
    """The hypergeometric test of the leads' genes, against all genes with one of `variants`."""
    background, found = (
        set(genes.dropna()) for genes in (variants["gene"], variants["gene"].iloc[leads])
    )
    annotated = ontology.propagated(background)
    hits = annotated[annotated["gene"].isin(found)].sort_values("gene").groupby("term")["gene"]
    table = (
        annotated.groupby("term")
        .size()
        .to_frame("genes")
        .query("@TERM_SIZES[0] <= genes <= @TERM_SIZES[1]")
    )
    table["found"] = hits.size().reindex(table.index, fill_value=0)
    table["expected"] = table["genes"] * len(found) / max(len(background), 1)
    cases, which = np.unique(table[["found", "genes"]].to_numpy(), axis=0, return_inverse=True)
    table["p"] = hypergeom.sf(cases[:, 0] - 1, len(background), cases[:, 1], len(found))[which]
    table = with_bh(table).assign(found_genes=hits.agg(" ".join).astype("str"))
    return table.reset_index().merge(ontology.terms[["term", "name"]])[
        ["term", "name", *table.columns]
    ]


def enriched_sets(
    variants: pd.DataFrame,
    leads: Indices,
    genes: pd.DataFrame,
    sets: dict[str, list[str]],
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Lead variants in each set's genes, against random sets of `variants` of like frequency."""
    bins = np.digitize(0.5 - np.abs(variants["frequency"] - 0.5), FREQUENCY_BINS)
    sizes, wanted = (
        np.bincount(chosen, minlength=len(FREQUENCY_BINS) + 1) for chosen in (bins, bins[leads])
    )
    rows = []
    for name, symbols in sets.items():
        members = genes[genes["gene"].str.upper().isin([symbol.upper() for symbol in symbols])]
        inside = _near(variants, members)
        share = np.bincount(bins, inside, len(sizes)) / sizes.clip(1)
        # Drawing a bin's variants at random and counting those inside is a binomial draw.
        drawn, found = (
            rng.binomial(wanted, share, (DRAWS, len(share))).sum(axis=1),
            int(inside[leads].sum()),
        )
        rows.append(
            (name, len(members), found, wanted @ share, (1 + np.sum(drawn >= found)) / (DRAWS + 1))
        )
    return with_bh(pd.DataFrame(rows, columns=["gene_set", "genes", "found", "expected", "p"]))


def _near(variants: pd.DataFrame, genes: pd.DataFrame) -> Flags:
    forward = genes["strand"] != "-"
    widened = genes.assign(
        start=genes["start"] - np.where(forward, UPSTREAM, DOWNSTREAM),
        end=genes["end"] + np.where(forward, DOWNSTREAM, UPSTREAM),
    )
    inside: Flags = nearest_genes(variants, widened)[1] == 0
    return inside
