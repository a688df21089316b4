"""How much of each model the new files hold, and whether that is enough."""

import logging

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.genotypes import apoe
from snplearn.genotypes.alleles import CHANCE_SHARE, describe_overlap, is_chance
from snplearn.genotypes.sites import parse_names, plain_names
from snplearn.predict.matched import BURDEN, Matched
from snplearn.predict.new_cohort import NewCohort
from snplearn.predict.raw_scores import Applied
from snplearn.predict.reduction import Reduction
from snplearn.predict.settings import PredictSettings

log = logging.getLogger(__name__)

KEYS = ["model", "snp_set"]
USUAL_SHARE = 0.5
# Files with this share of all the variants are the right ones, and may lack one such as APOE.
RIGHT_FILES, LEAST_SHARE = 0.4, 0.01
SPARSE_FILE_SHARE = 0.2  # of `min_overlap`, for a file that leaves out reference calls
WORTH_SAYING = 0.9

Key = tuple[str, str]


def overlap_table(
    models: dict[Key, list[tuple[Applied, Reduction]]],
    matched: Matched,
    cohort: NewCohort,
    settings: PredictSettings,
) -> pd.DataFrame:
    """Each model's count of variants, the `share` of its variance found, and what it misses most."""
    is_variant, found = (
        ~matched.table["outcome"].str.startswith(BURDEN).to_numpy(),
        matched.table["matched"].to_numpy(),
    )
    build, rows, is_used = (
        next(iter(models.values()))[0][0].model.build,
        [],
        np.zeros(len(found), bool),
    )
    for key, fits in models.items():
        used = np.unique(np.concatenate([each.all_rows for each, _ in fits]))
        used = used[is_variant[used]]
        is_used[used] = True
        share = np.mean([reduction.share for _, reduction in fits])
        rows.append((*key, len(used), found[used].sum(), share, _named(fits[0][1], build) or None))
    table = pd.DataFrame(rows, columns=[*KEYS, "variants", "matched", "share", "most_missed"])
    own, least = (
        matched.table[is_used],
        USUAL_SHARE if settings.min_overlap == "auto" else settings.min_overlap,
    )
    coverage = own["matched"].mean() if len(own) else 1
    if settings.absent == "reference":
        scored = (table["share"] >= least) & (coverage >= least * SPARSE_FILE_SHARE)
    else:
        least = LEAST_SHARE if settings.min_overlap == "auto" and coverage >= RIGHT_FILES else least
        scored = table["share"] >= least
    if len(own) and is_chance(own["matched"].sum(), min(len(own), len(cohort.variants))):
        scored[:] = False
    table.insert(5, "scored", scored)
    if not scored.any():
        raise InputError(
            f"Too few variants are found: of the models', the new files have {describe_overlap(own)}. "
            f"{_account(table.loc[table['share'].idxmax()])} The least is {least:.0%} (predict.min_overlap). "
            + _likely_cause(own, cohort, build)
        )
    for _, row in table[~scored].iterrows():
        log.warning(f"{_account(row)} It is not scored.")
    for _, reduced in table[scored & (table["share"] < WORTH_SAYING)].groupby("snp_set"):
        others = " Other models lose variants too: see overlap.tsv." * (len(reduced) > 1)
        least_found = reduced.loc[reduced["share"].idxmin()]
        log.warning(f"{_account(least_found)} Its risks rest on the other variants.{others}")
    if table["most_missed"].astype("str").str.contains("APOE").any():
        log.warning(
            "Lab-typed APOE can fill that in: name its column as predict.phenotypes.apoe, or with --apoe."
        )
    return table


def _named(reduction: Reduction, build: str) -> str:
    names = plain_names(pd.Series([name for name, _ in reduction.missed], dtype="str"))
    markers = (
        apoe.find_markers(parse_names(names).astype({"pos": int}), build)["marker"]
        if len(names)
        else {}
    )
    labels = (
        f"APOE {markers[index]}" if index in markers else name for index, name in enumerate(names)
    )
    return ", ".join(
        f"{label} ({share:.0%})" for label, (_, share) in zip(labels, reduction.missed, strict=True)
    )


def _account(row: pd.Series) -> str:
    lost = f", and lack {row['most_missed']}" if pd.notna(row["most_missed"]) else ""
    return f"The files carry {row['share']:.0%} of the variance of {row['model']} on {row['snp_set']}{lost}."


def _likely_cause(own: pd.DataFrame, cohort: NewCohort, build: str) -> str:
    chrom = parse_names(own.index.to_series())["chrom"]
    lacking = ~chrom.isin(parse_names(cohort.variants["variant"])["chrom"].unique()).to_numpy()
    causes = {
        "chromosome": f"an absent chromosome ({examples(chrom[lacking].unique()) or 'none is'})",
        "build": f"another genome build than the models' {build} (name a chain file)",
        "array": "an unimputed array (impute it, or train on a SNP set with `include: [new_samples]`)",
    }
    likeliest = "build" if own["matched"][~lacking].mean() < CHANCE_SHARE else "array"
    if lacking.sum() > (~own["matched"]).sum() / 2:
        likeliest = "chromosome"
    return f"The likely cause is {causes.pop(likeliest)}; or else {', or '.join(causes.values())}."
