"""What each variant does to which genes, from an annotated VCF or from REGENIE's annotation table."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.annotation.effect_fields import EffectField
from snplearn.annotation.settings import CLASSES, LOF, MISSENSE, SYNONYMOUS
from snplearn.core.errors import InputError, examples
from snplearn.core.files import open_bytes
from snplearn.core.parallel import Pool
from snplearn.genotypes.alleles import match_alleles
from snplearn.genotypes.builds import build_of_contigs
from snplearn.genotypes.formats.records import Records
from snplearn.genotypes.sites import contig_lengths, split_alts, standardise

# A haplotype-aware run on sites alone puts every variant on one haplotype.
MOST_DEFERRED = 0.2
_BUILD_NAMES = {"GRCh37": "GRCh37|hg19", "GRCh38": "GRCh38|hg38"}
_CATEGORIES = {
    LOF: r"p?lof|ptv|hc\b|loss.of.f|stop|frameshift|splice.(?:donor|acceptor)|start.lost|nonsense",
    MISSENSE: r"(?:[a-z]+_)?mis(?:sense|\b|_|\d)|inframe|lc\b",
    SYNONYMOUS: "syn",
}
_NAMED_BY_PLACE = (
    r"^(?P<chrom>[^:_-]+)[:_-](?P<pos>\d{1,10})[:_-](?P<ref>[A-Za-z]+)[:_/>-](?P<alt>[A-Za-z]+)$"
)


class Consequences(NamedTuple):
    """A variant goes by its name with the fewest bases or, in a table, by an ID."""

    variants: pd.Series[str]  # all that are listed, in a gene or not
    effects: pd.DataFrame  # listed, gene, consequence, category (a table's own), and any scores

    def matched(self, variants: pd.DataFrame) -> pd.DataFrame:
        """For each of a cohort's `variant` and `id`: how it is `listed`, and if that is by its REF."""
        listed = self.variants.drop_duplicates(ignore_index=True)
        found = match_alleles(variants["variant"], listed)
        by_id = pd.Index(listed).get_indexer(pd.Index(variants["id"], dtype="str"))
        # An ID that several alleles share does not say which is meant.
        by_id[variants["id"].duplicated(keep=False).to_numpy()] = -1
        rows = np.where(found["matched"], found["row"], by_id)
        columns = {
            "listed": listed.array.take(rows, allow_fill=True),
            "of_ref": found["flip"].array,
        }
        return pd.DataFrame(columns | {"outcome": found["outcome"].array}, variants.index)


def checked_field(path: Path, build: str, scores: Sequence[str] = ()) -> EffectField | None:
    """All that the header can tell. A table has none."""
    meta = Records(path).meta
    field = EffectField.in_header(path, meta, list(scores))
    if not field and meta.startswith("##"):
        raise InputError(
            f"{path} declares no CSQ, ANN or BCSQ field. Annotate it with VEP (--vcf), SnpEff "
            "or bcftools csq."
        )
    tools = "".join(re.findall(r"^##(?:VEP=|SnpEffCmd=\"SnpEff\s).*", meta, re.MULTILINE))
    # VEP's line has no paths. SnpEff's has its database, beside file names that may mislead.
    named = [
        name
        for name, words in _BUILD_NAMES.items()
        if re.search(rf"[\s\"](?:{words})[.\dp]*[\s\"]", tools)
    ]
    for other in {build_of_contigs(contig_lengths(meta, "human")), *named} - {None, build}:
        if build != "other":
            raise InputError(
                f"{path} was annotated on {other}, by its header, but build is {build}. "
                f"Annotate the variants again on {build}."
            )
    if lacking := field.lacking_scores if field else scores:
        raise InputError(
            f"{path} has no score {examples(lacking)}, which a mask of `gene_tests` needs. "
            "Supply a VCF that has it in INFO, or among the fields of CSQ."
        )
    return field


def read_consequences(
    paths: Sequence[Path],
    build: str,
    scores: list[str],
    wanted: Callable[[pd.DataFrame], pd.Series[bool]],
    threads: int,
) -> Consequences:
    """A variant's most severe effect on each gene. Of a VCF, only the `wanted` records are read."""
    parts = []
    with Pool(threads) as pool:
        for path in paths:
            if field := checked_field(path, build, scores):
                parts += _read_vcf(path, field, build, scores, wanted, pool)
            else:
                parts.append(_read_table(path, build))
    if not parts:
        raise InputError(f"{paths[0]} holds no variants.")
    effects = pd.concat([part.effects for part in parts], ignore_index=True)
    keys = ["listed", "gene"]
    if scores:
        effects[scores] = effects.groupby(keys)[scores].transform("max")
    effects = effects.sort_values("consequence", kind="stable").drop_duplicates(keys)
    return Consequences(pd.concat([part.variants for part in parts], ignore_index=True), effects)


def _read_vcf(
    path: Path,
    field: EffectField,
    build: str,
    scores: list[str],
    wanted: Callable[[pd.DataFrame], pd.Series[bool]],
    pool: Pool,
) -> list[Consequences]:
    def read(records: pd.DataFrame) -> tuple[Consequences, int]:
        # Each block's first stays, so that a message can say what an ill-matched file holds.
        records = records[wanted(records) | (records.index == 0)].reset_index(drop=True)
        sites = standardise(split_alts(records.drop(columns="info")), build)
        sites["listed"] = sites["variant"]
        effects = field.read(records, scores).merge(sites[["record", "allele", "listed"]])
        effects = effects.drop(columns=["record", "allele"]).drop_duplicates().assign(category="")
        deferred = records["info"].str.contains(r"BCSQ=(?:[^;]*,)?@").sum()
        return Consequences(sites["listed"], effects), deferred

    blocks = list(pool.stream(read, Records(path).blocks(pool)))
    deferred = sum(count for _, count in blocks)
    if deferred > MOST_DEFERRED * (deferred + sum(len(part.effects) for part, _ in blocks)):
        raise InputError(
            f"{path}: {deferred:,} variants have only the consequence of a haplotype, as in BCSQ=@123. "
            "Run bcftools csq again with --local-csq."
        )
    return [part for part, _ in blocks]


def _read_table(path: Path, build: str) -> Consequences:
    """Variant, gene and category. A domain may stand before the category, and weights after it."""
    try:
        with open_bytes(path) as file:
            table = pd.read_csv(
                file,
                sep=r"\s+",
                header=None,
                dtype=str,
                na_filter=False,
                comment="#",
                encoding="utf-8-sig",
            )
        words = [
            name
            for name in table.columns[2:]
            if pd.to_numeric(table[name].tail(100), errors="coerce").isna().all()
        ]
        if not words:
            raise ValueError("it has no column of categories")
        if (short := table[words[-1]] == "").any():
            raise ValueError(f"row {short.idxmax() + 1:,} has no category")
    except ValueError as error:
        raise InputError(
            f"{path} is neither a VCF nor a table of variant, gene and category, in UTF-8 with spaces or "
            f"tabs between them ({str(error).strip()})."
        ) from error
    listed, category = table[0], table[words[-1]].str.lower()
    sites = (
        listed[listed.str.fullmatch(_NAMED_BY_PLACE)]
        .astype("large_string[pyarrow]")
        .str.extract(_NAMED_BY_PLACE)
    )
    names = standardise(sites.astype("str").astype({"pos": int}), build)["variant"]
    listed[names.index] = names
    codes, distinct = pd.factorize(category)
    severity = np.select(
        [distinct.str.match(_CATEGORIES[name]) for name in CLASSES], range(len(CLASSES)), -1
    )
    effects = {
        "listed": listed,
        "gene": table[1].str.replace(r"(.)\(ENS\w+\)$", r"\1", regex=True),  # as UK Biobank has it
        "consequence": pd.Categorical.from_codes(severity[codes], pd.Index(CLASSES)),
        "category": category,
    }
    return Consequences(listed, pd.DataFrame(effects))
