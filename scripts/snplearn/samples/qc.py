"""The filters on people's and variants' calls."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import bdtrc

from snplearn.core.arrays import Array, Calls, Flags
from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.imputation import passes_filter
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import (
    in_genome_order,
    is_autosomal,
    unique_names,
    variant_names,
)
from snplearn.genotypes.store import Store
from snplearn.samples.facts import QcFacts
from snplearn.samples.heterozygosity import autosomal_inbreeding, contaminated
from snplearn.samples.matching import count_reasons, require_anyone
from snplearn.samples.settings import CallSettings
from snplearn.samples.sex import mismatched, x_inbreeding
from snplearn.stats.bits import NO_CALL, GroupCounter
from snplearn.stats.exact import hardy_weinberg_p

# People are judged on variants called in this share of everyone, so that a failed variant,
# or one absent from some cohorts' assay, costs the variant and not the people.
JUDGING_CALL_RATE = 0.8
USUAL_CALL_RATE = 0.95
FEWEST_MISSED = 10  # calls; fewer say little of a sample, unless they are half of all
# Small panels are often typed in part by design, as crosses are. Such a panel is known by the share
# of its people or variants that the usual call rate would cost.
SMALL_PANEL = 1000
SELECTIVE_PEOPLE, SELECTIVE_VARIANTS = 0.1, 0.25
SELECTIVE_CALL_RATE = 0.1
SMALLEST_COHORT = 20
COHORT_CALL_RATE_P = 1e-3


@dataclass(frozen=True)
class CallQc:
    samples: pd.DataFrame  # gains call_rate, inbreeding, x_inbreeding, apoe and e4
    variants: pd.DataFrame  # the store's rows, with their statistics and a reason if dropped
    facts: QcFacts

    def kept_variants(self, build: str) -> pd.DataFrame:
        """The variants that passed, in genome order, with each one's `row` in the store."""
        kept = self.variants[self.variants["reason"].isna()]
        columns = ["variant", "chrom", "pos", "ref", "alt", "id", "imputed", "frequency"]
        return apoe.mark(in_genome_order(kept[columns]).reset_index(names="row"), build)

    def variant_table(self, skipped: pd.DataFrame) -> pd.DataFrame:
        table = pd.concat([self.variants, skipped], ignore_index=True)
        table["kept"] = table["reason"].isna()
        return table[["variant", "kept", "reason", "id", "call_rate", "frequency", "hwe_p", "r2"]]


def filter_calls(
    store: Store, samples: pd.DataFrame, *, build: str, settings: CallSettings, threads: int
) -> CallQc:
    """Drop badly called people, then judge the variants on those who are left."""
    samples, variants = samples.copy(), store.variants.copy()
    markers = apoe.checked_markers(variants, build)
    everyone = store.genotypes()
    copies = apoe.marker_copies(markers, everyone.dosages(markers.index.to_numpy()))
    names = pd.Series(apoe.name_genotypes(copies), index=store.samples, dtype="str")
    samples["apoe"] = samples["sample"].map(names)
    samples["e4"] = samples["sample"].map(pd.Series(copies[0], store.samples))

    passed = passes_filter(variants["filter"]) | (not settings.pass_only)
    judging = (passed & (variants["chrom"] != "Y")).to_numpy()
    studied = samples[samples["reason"].isna()]
    store.require_autosomes_of(studied["sample"])
    genotypes, automatic = store.genotypes(studied["sample"]), settings.call_rate == "auto"
    limit = USUAL_CALL_RATE if settings.call_rate == "auto" else settings.call_rate

    def judged(counts: _Counts) -> pd.DataFrame:
        table = variants.join(_statistics(variants, counts, len(studied), settings))
        return table.assign(reason=_reasons(table, passed, limit, settings))

    counts, missed, tried = _count(genotypes, studied, judging, limit, threads)
    low = (tried - missed) / tried < limit
    if automatic:
        low &= missed >= min(FEWEST_MISSED, tried / 2)
    if selective := automatic and _is_selective(low, judged(counts)["call_rate"][judging]):
        limit = SELECTIVE_CALL_RATE
        counts, missed, tried = _count(genotypes, studied, judging, limit, threads)
        low = (tried - missed) / tried < limit
    samples["call_rate"] = pd.Series((tried - missed) / tried, index=studied.index)
    samples.loc[studied.index[low], "reason"] = "low call rate"
    require_anyone(samples, "the filter on people's call rate (qc.call_rate)")

    table = judged(counts)
    usable = table[table["reason"].isna()]
    samples["inbreeding"] = pd.Series(autosomal_inbreeding(genotypes, usable), index=studied.index)
    samples["x_inbreeding"] = pd.Series(x_inbreeding(genotypes, usable, build), index=studied.index)
    if settings.heterozygosity_check:
        mixed = contaminated(samples["inbreeding"].where(samples["reason"].isna()))
        samples.loc[mixed, "reason"] = "too many heterozygotes"
    left = samples[samples["reason"].isna()]
    wrong_sex = mismatched(left["sex"], left["x_inbreeding"]) if settings.sex_check else None
    if wrong_sex is not None:
        samples.loc[left.index[wrong_sex], "reason"] = "sex mismatch"
    if samples["reason"].isna().sum() < len(studied):
        studied = samples[samples["reason"].isna()]
        table = judged(
            _count(store.genotypes(studied["sample"]), studied, judging, limit, threads)[0]
        )
    variants = table
    variants.loc[markers.index[variants["call_rate"][markers.index] > 0], "reason"] = None
    if variants["reason"].notna().all():
        raise InputError(
            f"QC leaves no variant: {count_reasons(variants['reason'])}. Loosen that `qc` setting."
        )
    # Of repeats, the one that is kept takes the plain name, wherever it stood in the files.
    if (repeated := variants.duplicated(["chrom", "pos", "ref", "alt"], keep=False)).any():
        copies = variants[repeated].sort_values("reason", na_position="first", kind="stable")
        variants.loc[repeated, "variant"] = unique_names(variant_names(copies))
    facts = QcFacts(
        call_rate=limit,
        fewest_missed=FEWEST_MISSED if automatic and tried * (1 - limit) < FEWEST_MISSED else 0,
        selective=selective,
        heterozygosity_checked=settings.heterozygosity_check
        and bool(samples["inbreeding"].notna().any()),
        sex_checked=wrong_sex is not None,
        x_untested=bool(
            (variants["chrom"] == "X").any() and not (studied["sex"] == "female").any()
        ),
    )
    return CallQc(samples, variants, facts)


def _is_selective(low_people: Flags, variant_call_rates: pd.Series[float]) -> bool:
    called = variant_call_rates[variant_call_rates > 0]
    gutted = (
        low_people.mean() > SELECTIVE_PEOPLE
        or (called < USUAL_CALL_RATE).mean() > SELECTIVE_VARIANTS
    )
    return len(variant_call_rates) <= SMALL_PANEL and bool(gutted)


@dataclass(frozen=True)
class _Counts:
    everyone: Array  # (variants, 3)
    females: Array
    female_count: int
    worst_cohort: Array  # the lowest call rate among cohorts whose loss is beyond chance


def _count(
    genotypes: Genotypes, samples: pd.DataFrame, judging: Flags, call_rate: float, threads: int
) -> tuple[_Counts, Array, int]:
    """Genotype counts per variant; each person's missed calls; and the variants that they are out of."""
    floor = min(JUDGING_CALL_RATE, call_rate)
    sizes = samples["cohort"].value_counts()
    cohorts = sizes.index[sizes >= SMALLEST_COHORT] if len(sizes) > 1 else []
    groups = [samples["sample"].notna(), samples["sex"] == "female"]
    groups += [samples["cohort"] == cohort for cohort in cohorts]
    counter = GroupCounter(np.array(groups, dtype=bool))

    def count(span: slice) -> tuple[Array, Array, Array, int]:
        calls = genotypes.calls(span)
        counts = counter.count(calls)
        lost = counts[:, NO_CALL]
        used = judging[span] & (lost[:, 0] <= (1 - floor) * len(samples))
        worst = _worst_cohort(lost[:, 2:], counter.sizes[2:], lost[:, 0] / len(samples))
        return counts[:, :, :2].copy(), worst, _missing_per_person(calls, used), int(used.sum())

    blocks, worst, missing, judged = [], [], np.zeros(len(samples)), 0
    for counts, rates, lost, used in genotypes.scan(count, threads, "call rates"):
        blocks.append(counts)
        worst.append(rates)
        missing += lost
        judged += used
    both = np.concatenate(blocks)
    totals = _Counts(both[:, :, 0], both[:, :, 1], counter.sizes[1], np.concatenate(worst))
    return totals, missing, max(judged, 1)


def _worst_cohort(lost: Array, sizes: Array, overall_loss: Array) -> Array:
    rates = (sizes - lost) / sizes
    variant, cohort = np.nonzero(lost > np.maximum(2 * overall_loss[:, None] * sizes, 1))
    chance = bdtrc(lost[variant, cohort] - 1, sizes[cohort], overall_loss[variant])
    real = chance < COHORT_CALL_RATE_P
    worst = np.ones(len(lost))
    np.minimum.at(worst, variant[real], rates[variant[real], cohort[real]])
    return worst


@njit(cache=True, nogil=True)
def _missing_per_person(calls: Calls, used: Flags) -> Array:
    missing = np.zeros(calls.shape[1], np.int32)
    for row in np.flatnonzero(used):
        for person in range(calls.shape[1]):
            missing[person] += calls[row, person] < 0
    return missing


def _statistics(
    variants: pd.DataFrame, counts: _Counts, total: int, settings: CallSettings
) -> pd.DataFrame:
    het, hom_alt, lost = counts.everyone.T.astype(np.int64)
    on_x = (variants["chrom"] == "X").to_numpy()
    tested = np.where(on_x[:, None], counts.females, counts.everyone).T.astype(np.int64, order="C")
    called = np.where(on_x, counts.female_count, total) - tested[NO_CALL]
    hwe = hardy_weinberg_p(tested[0], tested[1], called, settings.hwe_test == "two_sided")
    diploid = (is_autosomal(variants).to_numpy() | on_x) & (called > 0)
    with np.errstate(invalid="ignore"):
        frequency = (het + 2 * hom_alt) / (2 * (total - lost))
    return pd.DataFrame(
        {
            "call_rate": (total - lost) / total,
            "cohort_call_rate": counts.worst_cohort,
            "frequency": frequency,
            "hwe_p": np.where(diploid, hwe, np.nan),
        }
    )


def _reasons(
    variants: pd.DataFrame, passed: pd.Series[bool], call_rate: float, settings: CallSettings
) -> pd.Series[str]:
    """The first filter that each variant fails."""
    maf = np.minimum(variants["frequency"], 1 - variants["frequency"])
    failures = {
        "FILTER is not PASS": ~passed,
        "low imputation r2": variants["r2"] < settings.min_r2,
        "no calls": variants["call_rate"] == 0,
        "low call rate": variants["call_rate"] < call_rate,
        "low call rate in a cohort": variants["cohort_call_rate"] < call_rate,
        # An imputed variant's dosages can vary where its calls do not, so its r2 judges it.
        "no variation": (maf == 0) & variants["r2"].isna(),
        "low minor allele frequency": maf < settings.min_maf - 1e-12,
        "Hardy-Weinberg": variants["hwe_p"] < settings.hwe,
    }
    labels = pd.Series([None, *failures, "repeat of an earlier variant"], dtype="str")
    code = np.select(list(failures.values()), range(1, len(failures) + 1), 0)
    repeated = variants[code == 0].duplicated(["chrom", "pos", "ref", "alt"])
    code[repeated.index[repeated]] = len(labels) - 1
    return labels.take(code).set_axis(variants.index)
