"""The variants around the leading loci, for locus plots."""

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads
from snplearn.association.null_model import NullModel
from snplearn.discovery.confirm import ANY
from snplearn.genotypes.linkage import unit_rows
from snplearn.samples.markers import evenly
from snplearn.traits.study import Study

FLANK = 300_000
MOST_REGIONS = 4
PEOPLE_FOR_LD = 5000


def regions(
    study: Study,
    hits: pd.DataFrame,
    gwas: pd.DataFrame,
    tracks: dict[str, pd.DataFrame],
    genes: pd.DataFrame | None,
) -> pd.DataFrame:
    """Each variant within FLANK of a lead and of its gene, with its r2 with that lead.

    `tracks` are explainers' tables, by name. The leads are the best variants of the GWAS and of
    each track, and then the confirmed ones.
    """
    variants = study.variants.assign(gwas_neg_log10_p=gwas["neg_log_10_p_value"])
    wanted = [variants.nlargest(1, "gwas_neg_log10_p")["variant"]]
    for name, track in tracks.items():
        track = track[track["snp_set"] == track["snp_set"].iloc[0]]
        wanted.append(track["variant"].head(1))
        variants[f"{name}_neg_log10_p"] = variants["variant"].map(
            track.set_index("variant")["neg_log10_p"]
        )
    wanted.append(hits.loc[(hits["method"] == ANY) & hits["partner"].isna(), "variant"])
    places = pd.Index(variants["variant"]).get_indexer(pd.concat(wanted))
    unrelated = NullModel.of_unrelated(study.participants).people
    genotypes = study.genotypes.for_people(unrelated[evenly(len(unrelated), PEOPLE_FOR_LD)])

    def around(lead: int) -> pd.DataFrame:
        chrom, pos = variants.loc[lead, ["chrom", "pos"]]
        start, end = pos, pos
        if genes is not None:
            own = genes[(genes["chrom"] == chrom) & (genes["gene"] == variants.at[lead, "gene"])]
            own = own[(own["start"] - FLANK <= pos) & (pos <= own["end"] + FLANK)]
            start, end = (own["start"].min(), own["end"].max()) if len(own) else (pos, pos)
        near = variants[
            (variants["chrom"] == chrom) & variants["pos"].between(start - FLANK, end + FLANK)
        ]
        panel, own_row = (
            genotypes.take(near.index.to_numpy()),
            unit_rows(genotypes, np.array([lead]))[0],
        )
        r = np.concatenate(list(panel.scan(lambda span: unit_rows(panel, span) @ own_row, 1)))
        table = near.filter(regex="^(variant|chrom|pos|id|gene)$|_neg_log10_p")
        limits = {"start": max(start - FLANK, 0), "end": end + FLANK}
        return table.assign(
            r2=r.astype(float).round(5) ** 2, lead=variants.at[lead, "variant"], **limits
        )

    leads = pd.unique(locus_leads(variants, places))[:MOST_REGIONS]
    return pd.concat(map(around, leads))
