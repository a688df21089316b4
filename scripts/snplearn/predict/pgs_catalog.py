"""A linear model as a PGS Catalog scoring file, format 2.0."""

from pathlib import Path

import pandas as pd

from snplearn.core.tables import write_table
from snplearn.genotypes.sites import parse_names
from snplearn.methods.saved import SavedModel
from snplearn.traits.kinds import KINDS


def write_scoring_file(models: list[SavedModel], path: Path) -> None:
    """The mean of the splits' models, which share their variants."""
    first, names = models[0], pd.Series(models[0].variants, dtype="str")
    effects, means = (
        sum(m.weights[key].astype(float) for m in models) / len(models)
        for key in ("effects", "mean")
    )
    intercept = sum(
        m.weights["intercept"][0] - m.weights["effects"].astype(float) @ m.weights["mean"]
        for m in models
    ) / len(models)
    sites, kind = parse_names(names), KINDS[first.kind]
    # The name comes first, so that plink2 --score takes the header lines for unknown variants.
    table = pd.DataFrame(
        {
            "variant_description": names,
            "chr_name": sites["chrom"],
            "chr_position": sites["pos"],
            "effect_allele": sites["alt"],
            "other_allele": sites["ref"],
            "effect_weight": effects,
            "allelefrequency_effect": means / 2,
        }
    )
    header = [
        "###PGS CATALOG SCORING FILE",
        "#format_version=2.0",
        "##POLYGENIC SCORE (PGS) INFORMATION",
        f"#pgs_name=snplearn_{first.model}_{first.snp_set}",
        f"#trait_reported={'Case or control status' if kind.has_cases else f'A {kind.name} trait'}",
        f"#genome_build={'NR' if first.build == 'other' else first.build}",
        f"#variants_number={len(table)}",
        "#weight_type=beta",
        f"##Add {intercept:.9g} to the weighted sum of effect alleles for {kind.score}.",
    ]
    write_table(table, path, above="".join(f"{line}\n" for line in header))
