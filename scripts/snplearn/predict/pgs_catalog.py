"""A linear model as a PGS Catalog scoring file, format 2.0."""

from pathlib import Path

import pandas as pd

from snplearn.core.tables import write_table
from snplearn.genotypes.sites import parse_names
from snplearn.methods.saved import SavedModel
from snplearn.traits.kinds import KINDS


def write_scoring_file(model: SavedModel, path: Path) -> None:
    parts = [(model.variants, model.weights["effects"], model.weights["mean"])]
    parts += (
        [(model.outside.variants, model.outside.weighted, model.outside.mean)]
        if model.outside
        else []
    )
    terms = pd.concat(
        pd.DataFrame({"effect": effects, "mean": mean}, pd.Index(names, "str"), dtype=float)
        for names, effects, mean in parts
    )
    intercept = model.weights["intercept"][0] - terms["effect"] @ terms["mean"]
    terms = terms.groupby(level=0, sort=False).agg({"effect": "sum", "mean": "first"})
    names, effects, means = pd.Series(terms.index), terms["effect"].array, terms["mean"].to_numpy()
    sites, kind, name = (
        parse_names(names),
        KINDS[model.kind],
        f"snplearn_{model.model}_{model.snp_set}",
    )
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
        f"#pgs_id={name}",
        f"#pgs_name={name}",
        f"#trait_reported={'Case or control status' if kind.has_cases else f'A {kind.name} trait'}",
        f"#genome_build={'NR' if model.build == 'other' else model.build}",
        f"#variants_number={len(table)}",
        "#weight_type=beta",
        f"##Add {intercept:.9g} to the weighted sum of effect alleles for {kind.score}.",
    ]
    write_table(table, path, above="".join(f"{line}\n" for line in header))
