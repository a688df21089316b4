"""The filters on people's and variants' calls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from snplearn.core.arrays import Flags
from snplearn.core.errors import InputError
from snplearn.core.parallel import Shard
from snplearn.genotypes import apoe
from snplearn.genotypes.imputation import passes_filter
from snplearn.genotypes.matrix import EVERY
from snplearn.genotypes.sites import (
    in_genome_order,
    is_autosomal,
    unique_names,
    variant_names,
)
from snplearn.genotypes.store import Store
from snplearn.samples.call_counts import CallCounts, count_calls
from snplearn.samples.facts import QcFacts
from snplearn.samples.heterozygosity import autosomal_inbreeding, contaminated
from snplearn.samples.matching import count_reasons, require_anyone
from snplearn.samples.settings import CallSettings
from snplearn.samples.sex import mismatched, x_inbreeding
from snplearn.stats.bits import NO_CALL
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


@dataclass(frozen=True)
class CallFilter:
    """Drops badly called people, then judges the variants on those who are left. Each takes a pass."""

    store: Store
    build: str
    settings: CallSettings
    threads: int = 1

    def apply(
        self,
        samples: pd.DataFrame,
        first: CallCounts | None = None,
        second: CallCounts | None = None,
    ) -> CallQc:
        """Other jobs may have made the passes."""
        apoe.checked_markers(self.store.variants, self.build)
        first = first or self.count(samples)
        judged, facts = self._judge_people(samples, first)
        counts = second or (self.count(judged) if _lost_anyone(samples, judged) else first)
        variants = self._judge_variants(judged, counts, facts.call_rate)
        badly_called = variants["call_rate"] < facts.call_rate
        markers = apoe.find_markers(
            pd.concat([variants[~badly_called], variants[badly_called]]), self.build
        )
        variants.loc[markers.index[variants["call_rate"][markers.index] > 0], "reason"] = None
        if variants["reason"].notna().all():
            raise InputError(
                f"QC leaves no variant: {count_reasons(variants['reason'])}. Loosen that `qc` setting."
            )
        # Of repeats, the one that is kept takes the plain name, wherever it stood in the files.
        if (repeated := variants.duplicated(["chrom", "pos", "ref", "alt"], keep=False)).any():
            copies = variants[repeated].sort_values("reason", na_position="first", kind="stable")
            variants.loc[repeated, "variant"] = unique_names(variant_names(copies))
        return CallQc(self._with_apoe(judged, markers), variants, facts)

    def count_share(
        self, samples: pd.DataFrame, shard: Shard, first: CallCounts | None
    ) -> CallCounts | None:
        """A job's share of the first pass or, given that, of the second. None if it has nothing to count."""
        judged = self._judge_people(samples, first)[0] if first else samples
        rows = shard.share_of(len(self.store.variants))
        is_needed = rows.start < rows.stop and (not first or _lost_anyone(samples, judged))
        return self.count(judged, rows=rows) if is_needed else None

    def count(
        self, samples: pd.DataFrame, call_rate: float | None = None, rows: slice = EVERY
    ) -> CallCounts:
        studied = _studied(samples)
        self.store.require_autosomes_of(studied["sample"])
        genotypes = self.store.genotypes(studied["sample"]).take(rows)
        floor = min(JUDGING_CALL_RATE, call_rate or self._call_rate)
        return count_calls(genotypes, studied, self._usable[rows], floor, self.threads)

    @property
    def _call_rate(self) -> float:
        return USUAL_CALL_RATE if self.settings.call_rate == "auto" else self.settings.call_rate

    @cached_property
    def _passed(self) -> pd.Series[bool]:
        return passes_filter(self.store.variants["filter"]) | (not self.settings.pass_only)

    @cached_property
    def _usable(self) -> Flags:
        return (self._passed & (self.store.variants["chrom"] != "Y")).to_numpy()

    def _with_apoe(self, samples: pd.DataFrame, markers: pd.DataFrame) -> pd.DataFrame:
        copies = apoe.marker_copies(
            markers, self.store.genotypes().dosages(markers.index.to_numpy())
        )
        names = pd.Series(apoe.name_genotypes(copies), index=self.store.samples, dtype="str")
        e4 = pd.Series(copies[0], self.store.samples)
        return samples.assign(apoe=samples["sample"].map(names), e4=samples["sample"].map(e4))

    def _judge_people(
        self, samples: pd.DataFrame, counts: CallCounts
    ) -> tuple[pd.DataFrame, QcFacts]:
        samples, studied, settings = samples.copy(), _studied(samples), self.settings
        limit, automatic = self._call_rate, settings.call_rate == "auto"
        table, tried = self._judge_variants(samples, counts, limit), counts.tried
        low = (tried - counts.missed) / tried < limit
        if automatic:
            low &= counts.missed >= min(FEWEST_MISSED, tried / 2)
        if selective := automatic and _is_selective(low, table["call_rate"][self._usable]):
            limit = SELECTIVE_CALL_RATE
            counts = self.count(samples, limit)
            table, tried = (
                self._judge_variants(samples, counts, limit),
                counts.tried,
            )
            low = (tried - counts.missed) / tried < limit
        samples["call_rate"] = pd.Series((tried - counts.missed) / tried, index=studied.index)
        samples.loc[studied.index[low], "reason"] = "low call rate"
        require_anyone(samples, "the filter on people's call rate (qc.call_rate)")

        genotypes, sound = self.store.genotypes(studied["sample"]), table[table["reason"].isna()]
        samples["inbreeding"] = pd.Series(autosomal_inbreeding(genotypes, sound), studied.index)
        samples["x_inbreeding"] = pd.Series(
            x_inbreeding(genotypes, sound, self.build), studied.index
        )
        if settings.heterozygosity_check:
            mixed = contaminated(samples["inbreeding"].where(samples["reason"].isna()))
            samples.loc[mixed, "reason"] = "too many heterozygotes"
        left = _studied(samples)
        wrong_sex = mismatched(left["sex"], left["x_inbreeding"]) if settings.sex_check else None
        if wrong_sex is not None:
            samples.loc[left.index[wrong_sex], "reason"] = "sex mismatch"
        return samples, QcFacts(
            call_rate=limit,
            fewest_missed=FEWEST_MISSED if automatic and tried * (1 - limit) < FEWEST_MISSED else 0,
            selective=selective,
            heterozygosity_checked=settings.heterozygosity_check
            and bool(samples["inbreeding"].notna().any()),
            sex_checked=wrong_sex is not None,
            x_untested=bool(
                (table["chrom"] == "X").any() and not (_studied(samples)["sex"] == "female").any()
            ),
        )

    def _judge_variants(
        self, samples: pd.DataFrame, counts: CallCounts, call_rate: float
    ) -> pd.DataFrame:
        variants = self.store.variants
        table = variants.join(_statistics(variants, counts, _studied(samples), self.settings))
        return table.assign(reason=_reasons(table, self._passed, call_rate, self.settings))


def _studied(samples: pd.DataFrame) -> pd.DataFrame:
    return samples[samples["reason"].isna()]


def _lost_anyone(before: pd.DataFrame, after: pd.DataFrame) -> bool:
    return after["reason"].count() > before["reason"].count()


def _is_selective(low_people: Flags, variant_call_rates: pd.Series[float]) -> bool:
    called = variant_call_rates[variant_call_rates > 0]
    gutted = (
        low_people.mean() > SELECTIVE_PEOPLE
        or (called < USUAL_CALL_RATE).mean() > SELECTIVE_VARIANTS
    )
    return len(variant_call_rates) <= SMALL_PANEL and bool(gutted)


def _statistics(
    variants: pd.DataFrame, counts: CallCounts, samples: pd.DataFrame, settings: CallSettings
) -> pd.DataFrame:
    total, females = len(samples), (samples["sex"] == "female").sum()
    het, hom_alt, lost = counts.everyone.T.astype(np.int64)
    on_x = (variants["chrom"] == "X").to_numpy()
    tested = np.where(on_x[:, None], counts.females, counts.everyone).T.astype(np.int64, order="C")
    called = np.where(on_x, females, total) - tested[NO_CALL]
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
