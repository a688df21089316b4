"""The settings of everything that is done before a trait is known."""

from typing import Annotated, Literal

from snplearn.core.settings import (
    AnyCase,
    Auto,
    Count,
    File,
    OneOrMore,
    Section,
    Share,
    Text,
    setting,
)


class VisitSettings(Section):
    order: Text = setting(
        ..., "For a table with a row per visit: the column of dates or numbers that orders them."
    )
    take: Annotated[Literal["first", "last"], AnyCase] = setting(
        "last", "Which of the visits that have a trait gives it. A time to event uses them all."
    )


class SheetSettings(Section):
    """The part of `phenotypes` that describes the samples."""

    file: File = setting(
        ..., "A table with a header and one row per person or visit: text or .xlsx."
    )
    id: Text = setting("IID", "The column of sample IDs.")
    cohort: OneOrMore[Text] = setting([], "The column of sites or batches. A list crosses columns.")
    sex: Text | None = setting(
        None,
        "The column of sex. If unset: a column named sex or gender, or else the .fam or .psam.",
    )
    missing: OneOrMore[Text] = setting(
        [], "Codes that mean unknown in any column but the ID, as in `[-1, -4, 999]`."
    )
    visit: VisitSettings | None = None


class SampleLists(Section):
    keep: File | None = setting(None, "A file of the only IDs to study.")
    remove: File | None = setting(None, "A file of IDs to leave out.")


class CallSettings(Section):
    """The part of `qc` that judges calls."""

    pass_only: bool = setting(True, "Drop variants whose FILTER is neither PASS nor `.`.")
    call_rate: Share | Auto = setting(
        "auto",
        "The lowest call rate of a person or variant. `auto` is 0.95, but spares people who miss under "
        "10 calls, and small panels that were typed selectively.",
    )
    min_maf: Share = setting(0, "The lowest minor allele frequency.", le=0.5)
    hwe: Share = setting(1e-6, "Drop variants with a lower Hardy-Weinberg p.")
    hwe_test: Annotated[Literal["excess_heterozygotes", "two_sided"], AnyCase] = setting(
        "excess_heterozygotes",
        "Mixed ancestry and true risk loci lack heterozygotes, so by default only an excess fails.",
    )
    min_r2: Share = setting(0.3, "The lowest imputation r², where the file gives one.")
    heterozygosity_check: bool = setting(
        True, "Drop samples with far too many heterozygotes, a sign of contamination."
    )
    sex_check: bool = setting(True, "Drop people whose heterozygosity on X contradicts their sex.")


class QcSettings(CallSettings):
    drop_ancestry_outliers: bool = setting(
        False, "Drop the few people who lie far from the rest on a principal component."
    )


class ClumpSettings(Section):
    enabled: bool = setting(False, "Keep one variant of each clump in strong LD.")
    r2: Share = setting(0.75, "The LD above which variants clump.")
    distance: Count = setting(1_000_000, "How far apart, in bases, they can be.")
    p_values: File | None = setting(
        None,
        "Summary statistics of other people, which decide who leads a clump. If unset, frequency does.",
    )
