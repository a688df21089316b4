"""The config's `annotation`, `gene_tests` and `snp_sets`."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from snplearn.core.settings import (
    Count,
    Distinct,
    File,
    Name,
    Number,
    OneOrMore,
    Positive,
    Section,
    Text,
    brought_file,
    setting,
)

# What a SNP set may list by name, each with the column of the study's variants that it stands for.
KEYWORDS = {
    "apoe": "apoe_region",
    "apoe_variants": "marker",
    "known_loci": "known_locus",
    "imputed": "imputed",
    "new_samples": "in_new_samples",
}
REGION = re.compile(r"[^:/\s]+:\d[\d,]*-\d[\d,]*")
Url = Annotated[str, Field(pattern="^(https?|ftp)://")]
EFFECT_KEYS = ["CSQ", "ANN", "BCSQ"]  # of INFO: VEP's, SnpEff's and bcftools csq's
CLASSES = LOF, MISSENSE, SYNONYMOUS = ["lof", "missense", "synonymous"]  # from the most severe
ANY_VARIANT = "any"  # the class, and the mask, where there are no consequences
_URL = "Where to download it, in place of the pinned release."


class Urls(Section):
    genes: Url | None = setting(None, _URL)
    ontology: Url | None = setting(None, _URL)
    gene_terms: Url | None = setting(None, _URL)
    chain: Url | None = setting(None, _URL)


class AnnotationSettings(Section):
    genes: File | None = setting(None, "A GTF of the same build.")
    consequences: OneOrMore[File] = setting(
        [],
        "For gene tests: VCFs from VEP, SnpEff or bcftools csq, or REGENIE's annotation tables. "
        "If unset, those in the genotype files.",
    )
    known_loci: File | None = setting(
        None, "A file of gene symbols, in place of the published Alzheimer's loci."
    )
    ontology: File | None = setting(None, "The Gene Ontology as an OBO file.")
    gene_terms: File | None = setting(None, "A GAF file of genes and their terms.")
    gene_sets: File | None = setting(None, "A GMT file of gene sets, such as cell types.")
    replication: File | None = setting(
        None,
        "An outside GWAS in which to look the hits up. With `traits`, those of the first.",
    )
    chain: OneOrMore[File] = setting(
        [],
        "Chain files to `build`, which lift genotypes, summary statistics and scoring files from another.",
    )
    download: bool = setting(
        False,
        "Download `genes`, `ontology`, `gene_terms` and, for outside files, `chain`, where they are unset.",
    )
    urls: Urls = Field(default_factory=Urls)

    def lacking_for_ontology(self) -> list[str]:
        """The unset keys among those that place variants in GO terms."""
        return [key for key in ("genes", "ontology", "gene_terms") if getattr(self, key) is None]


class Mask(Section):
    consequences: OneOrMore[Name] = setting(
        [LOF, MISSENSE],
        "Of `lof`, `missense`, `synonymous`, and a table's own categories.",
        min_length=1,
    )
    scores: dict[Text, Number] = setting(
        {},
        "The lowest value of fields in INFO or CSQ, as in `{REVEL: 0.5}`. A loss of function needs none.",
    )


_USUAL_MASKS = {
    LOF: Mask.model_construct(consequences=[LOF]),
    "lof_missense": Mask.model_construct(),
    SYNONYMOUS: Mask.model_construct(consequences=[SYNONYMOUS]),
}


def _own_masks(masks: dict[str, Mask]) -> dict[str, Mask]:
    for name in masks.keys() & {*_USUAL_MASKS, ANY_VARIANT}:
        raise ValueError(f"{name} is the name of a usual mask. Choose another")
    return masks


class GeneTestSettings(Section):
    enabled: bool = setting(
        True, "Test each gene's rare variants together, given consequences or a GTF."
    )
    max_maf: Annotated[OneOrMore[Annotated[Positive, Field(le=0.1)]], Distinct] = setting(
        [0.01, 0.001],
        "Each mask is tested under each of these minor allele frequencies.",
        min_length=1,
    )
    masks: Annotated[dict[Text, Mask], AfterValidator(_own_masks)] = setting(
        {}, "Named masks, beside `lof`, `lof_missense` and the control, `synonymous`."
    )

    @property
    def all_masks(self) -> dict[str, Mask]:
        return _USUAL_MASKS | self.masks

    @property
    def scores(self) -> list[str]:
        return sorted({score for mask in self.masks.values() for score in mask.scores})


def is_file(item: str) -> bool:
    return item not in KEYWORDS and not REGION.fullmatch(item)


def _listed_item(item: str, info: ValidationInfo) -> str:
    if not is_file(item):
        return item
    path = brought_file(item, info)
    return path if is_file(path) else f"./{path}"


def _ranks(value: object) -> object:
    return re.split(r"\s*[-,]\s*", value) if isinstance(value, str) else value


def _upward(ranks: list[int]) -> list[int]:
    if ranks[0] > ranks[1]:
        raise ValueError("they must run upward, as in [51, 100]")
    return ranks


Items = OneOrMore[Annotated[Text, AfterValidator(_listed_item)]]
RankRange = Annotated[
    list[Count], Field(min_length=2, max_length=2), BeforeValidator(_ranks), AfterValidator(_upward)
]


class SnpFilter(Section):
    include: Items | None = setting(
        None,
        "Use only these: `apoe` (the region), `apoe_variants`, `known_loci`, `imputed`, `new_samples` "
        "(what `predict.genotypes` has), `chrom:start-end`, a BED file of regions, or a file of "
        "variant names or IDs.",
    )
    exclude: Items | None = setting(None, "Leave these out. The forms are the same.")

    @property
    def items(self) -> list[str]:
        return [*(self.include or []), *(self.exclude or [])]


class SnpSet(SnpFilter):
    ranks: RankRange | None = setting(
        None, "Use these ranks, such as `[51, 100]`, in place of a model's `top`."
    )
