"""The variants around each locus, for locus plots."""

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads, locus_names
from snplearn.association.null_model import NullModel
from snplearn.core.arrays import evenly
from snplearn.discovery.held_out import ANY
from snplearn.genotypes.linkage import unit_rows
from snplearn.traits.study import Study

FLANK = 300_000
MOST_REGIONS = 150
PEOPLE_FOR_LD = 5000


def regions(
    study: Study,
    hits: pd.DataFrame,
    credible_sets: pd.DataFrame,
    gwas: pd.DataFrame,
    tracks: dict[str, pd.DataFrame],
    genes: pd.DataFrame | None,
) -> pd.DataFrame:
    """Each variant within FLANK of a lead, its gene and its credible sets, with its r2 with that lead.

    `tracks` are explainers' tables, by name. The leads are those of the findings, and then the best
    variants of the GWAS and of each track.
    """
    variants = study.variants.assign(gwas_neg_log10_p=gwas["neg_log_10_p_value"])
    best = [variants.nlargest(1, "gwas_neg_log10_p")["variant"]]
    for name, track in tracks.items():
        track = track[track["snp_set"] == track["snp_set"].iloc[0]]
        best.append(track["variant"].head(1))
        variants[f"{name}_neg_log10_p"] = variants["variant"].map(
            track.set_index("variant")["neg_log10_p"]
        )
    names = pd.Index(variants["variant"])
    unrelated = NullModel.of_unrelated(study.participants).people
    genotypes = study.genotypes.for_people(unrelated[evenly(len(unrelated), PEOPLE_FOR_LD)])

    def around(lead: int, locus: str, credible: pd.DataFrame) -> pd.DataFrame:
        chrom, pos = variants.loc[lead, ["chrom", "pos"]]
        held = [pos, *variants["pos"].iloc[names.get_indexer(credible["variant"])]]
        if genes is not None:
            own = genes[(genes["chrom"] == chrom) & (genes["gene"] == variants.at[lead, "gene"])]
            own = own[(own["start"] - FLANK <= pos) & (pos <= own["end"] + FLANK)]
            held += [*own["start"], *own["end"]]
        start, end = max(min(held) - FLANK, 0), max(held) + FLANK
        near = variants[(variants["chrom"] == chrom) & variants["pos"].between(start, end)]
        panel, own_row = (
            genotypes.take(near.index.to_numpy()),
            unit_rows(genotypes, np.array([lead]))[0],
        )
        r = np.concatenate(list(panel.scan(lambda span: unit_rows(panel, span) @ own_row, 1)))
        table = near.filter(regex="^(variant|chrom|pos|id|gene)$|_neg_log10_p").assign(
            r2=r.astype(float).round(5) ** 2, lead=names[lead], start=start, end=end, locus=locus
        )
        return table.merge(
            credible[["variant", "signal", "pip"]].drop_duplicates("variant"), "left"
        )

    tables = []
    for snp_set, variant, locus in _found_loci(hits)[:MOST_REGIONS]:
        own = (credible_sets["snp_set"] == snp_set) & (credible_sets["locus"] == locus)
        tables.append(around(names.get_indexer([variant])[0], locus, credible_sets[own]))
    for lead in pd.unique(locus_leads(variants, names.get_indexer(pd.concat(best)))):
        if not any((table["variant"] == names[lead]).any() for table in tables):
            tables.append(
                around(lead, locus_names(variants, np.array([lead]))[0], credible_sets[:0])
            )
    return pd.concat(tables)


def _found_loci(hits: pd.DataFrame) -> np.ndarray:
    """The SNP set, variant and name of each locus, pairs' members included, best first."""
    found = hits[hits["method"] == ANY].sort_values("partner", key=pd.notna, kind="stable")
    members = found[["snp_set", "variant", "locus", "snp_set", "partner", "partner_locus"]]
    return pd.DataFrame(members.to_numpy().reshape(-1, 3)).dropna().drop_duplicates(2).to_numpy()
