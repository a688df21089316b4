"""The variants of each gene: by their consequences or, without any, by the gene's span."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.annotation.consequences import Consequences, read_consequences
from snplearn.annotation.genes import unversioned
from snplearn.annotation.settings import ANY_VARIANT, SYNONYMOUS
from snplearn.core.arrays import Flags
from snplearn.core.errors import InputError, examples
from snplearn.genotypes.alleles import OTHER_ALLELES
from snplearn.genotypes.sites import parse_names, plain_names

log = logging.getLogger(__name__)

USUAL_SHARE = 0.2  # of the study's variants, which an annotation lists
MOST_STRAYS = 0.3  # the share of variants that may lie outside their gene in the GTF
LEAST_STRAYS = 10
FEWEST_WITH_CODING = 1000  # variants, among which some are sure to be coding


def variants_within(variants: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    """As `in_study` gives them, for the variants that lie in each gene of a GTF."""
    chroms = pd.Index(variants["chrom"].unique())
    along = (chroms.get_indexer(variants["chrom"]) << 32) + variants["pos"].to_numpy()
    base = chroms.get_indexer(genes["chrom"]) << 32
    first, stop = np.searchsorted(along, [base + genes["start"], base + genes["end"] + 1])
    places = np.concatenate([np.arange(*span) for span in zip(first, stop, strict=True)])
    table = {
        "gene": genes["gene"].repeat(stop - first).array,
        "consequence": ANY_VARIANT,
        "category": "",
        "place": places,
        "frequency": variants["frequency"].to_numpy()[places],
    }
    return pd.DataFrame(table).drop_duplicates(["gene", "place"])


def annotated_variants(
    paths: Sequence[Path],
    variants: pd.DataFrame,
    genes: pd.DataFrame | None,
    build: str,
    scores: list[str],
    threads: int,
    must_match: bool = True,
) -> pd.DataFrame:
    """`Consequences.effects` of a cohort's variants, with each one's `variant`, `row` and `of_ref`."""
    own = variants[["variant", "id"]].reset_index(drop=True).reset_index(names="row")
    sites = parse_names(plain_names(own["variant"]))
    own = own.assign(chrom=sites["chrom"], pos=sites["pos"].astype("int64[pyarrow]").astype(int))
    positions = np.unique(own["pos"])

    def may_match(records: pd.DataFrame) -> pd.Series[bool]:
        nearest = positions.take(positions.searchsorted(records["pos"]), mode="clip")
        return (records["pos"] == nearest) | (records["ref"].str.len() > 1)

    consequences = read_consequences(paths, build, scores, may_match, threads)
    own = own.join(consequences.matched(own))
    table = consequences.effects.merge(own.drop(columns=["id", "outcome"]))
    if must_match:
        _require_match(paths[0], own, consequences, build)
        if table.empty and len(own) >= FEWEST_WITH_CODING:
            raise InputError(
                f"{paths[0]} gives no variant a coding consequence. Annotate with the "
                f"transcripts of {build}, "
                "under the genotypes' chromosome names, or set `gene_tests: {enabled: false}`."
            )
    if genes is not None:
        symbols = genes.drop_duplicates("id").set_index("id")["gene"]
        codes, names = pd.factorize(table["gene"])
        table["gene"] = (
            symbols.reindex(unversioned(names.to_series()))
            .set_axis(names)
            .fillna(names.to_series())
            .array.take(codes)
        )
        _require_within_genes(paths[0], table, genes, build)
    log.info(
        f"{table['row'].nunique():,} variants have a consequence, in {table['gene'].nunique():,} genes."
    )
    return table.drop(columns=["listed", "chrom", "pos"]).astype({"consequence": "str"})


def in_study(effects: pd.DataFrame, stored: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
    """Add the `frequency` of the annotated allele, and the `place` of those that QC `kept`, or -1."""
    frequency = stored["frequency"].to_numpy()[effects["row"]]
    return effects.drop(columns=["row", "of_ref"]).assign(
        place=pd.Index(kept["variant"]).get_indexer(effects["variant"]),
        frequency=np.where(effects["of_ref"], 1 - frequency, frequency),
    )


def _require_match(
    path: Path, stored: pd.DataFrame, consequences: Consequences, build: str
) -> None:
    found = stored["listed"].notna()
    if found.mean() >= USUAL_SHARE:
        return
    own, their = stored["chrom"], parse_names(consequences.variants.head(10_000))["chrom"]
    lacking = ~own.isin(own[found].unique())
    if _is_a_selection(found.to_numpy(), consequences) and lacking.mean() < 0.5:
        return
    if their.isna().mean() > 0.5:
        cause = (
            f"It names them as {examples(consequences.variants.tail(2))}, and the genotypes' IDs are as "
            f"{examples(stored['id'].head(2))}. Write them as chrom:pos:ref:alt"
        )
    elif not their.isin(own.unique()).any():
        cause = (
            f"Its chromosomes, such as {examples(their.dropna().unique(), 3)}, are not the "
            "genotypes'. Rename them"
        )
    elif lacking.mean() > 0.5 and found[~lacking].mean() > USUAL_SHARE:
        cause = f"It has none on the chromosomes {examples(own[lacking].unique())}. List a file for each"
    elif (stored["outcome"] == OTHER_ALLELES).mean() > USUAL_SHARE:
        cause = "It has other alleles at their positions. Annotate the genotypes' own variants"
    elif found.mean() < 0.005:
        cause = (
            f"Its positions are likely of another build than {build}. Annotate the genotypes' own "
            "variants"
        )
    else:
        cause = (
            f"It is likely of other people, or of another build than {build}. Annotate the "
            "genotypes' own variants"
        )
    raise InputError(
        f"{path} has only {found.sum():,} of the genotypes' {len(found):,} variants "
        f"({found.mean():.1%}). {cause}."
    )


def _is_a_selection(found: Flags, consequences: Consequences) -> bool:
    """Whether it lists the coding variants of genomes, which lie in runs, or the damaging ones alone."""
    classes = consequences.effects["consequence"]
    in_runs = np.sum(found[1:] & found[:-1]) > 0.4 * found.sum()
    damaging = not (classes == SYNONYMOUS).any() and found.sum() > USUAL_SHARE * len(
        consequences.variants
    )
    return bool(found.mean() > 0.001 and (in_runs or damaging))


def _require_within_genes(path: Path, table: pd.DataFrame, genes: pd.DataFrame, build: str) -> None:
    spans = genes.groupby(["gene", "chrom"]).agg({"start": "min", "end": "max"})
    placed = table.join(spans, on=["gene", "chrom"], how="inner")
    strays = placed[~placed["pos"].between(placed["start"], placed["end"])]
    if len(strays) > max(MOST_STRAYS * len(placed), LEAST_STRAYS):
        raise InputError(
            f"{path} puts {len(strays):,} of {len(placed):,} variants in a gene that annotation.genes has "
            f"elsewhere, such as {examples(strays['gene'].unique(), 3)}. One of the two is of another build "
            f"than {build}."
        )
