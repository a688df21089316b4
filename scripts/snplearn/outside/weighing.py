"""From an outside GWAS's statistics to a score: check them, take the study's own people out, and fit."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save

from snplearn.association.null_model import NullModel
from snplearn.association.score_test import ScoreTests
from snplearn.core.arrays import Flags, Floats, Indices, evenly
from snplearn.core.errors import InputError
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.sites import common_among
from snplearn.outside.discordance import discordant, mismatch
from snplearn.outside.facts import AT_ODDS, USED, OutsideFacts
from snplearn.outside.ld_blocks import LdBlocks
from snplearn.outside.overlap import estimate_overlap
from snplearn.outside.sampler import Posterior, posterior
from snplearn.outside.score import OutsideScore
from snplearn.stats.coarsening import coarse_means, levels_for_effects
from snplearn.stats.linear import orthonormal_basis
from snplearn.traits.study import Study

MIN_MAF = 0.01
MOST_VARIANTS = 1_000_000
PROMISING_Z = 4.9  # p = 1e-6
PEOPLE_FOR_LD = 10_000
FEWEST_PEOPLE = 0.4  # of the usual number; a variant with fewer does not follow its neighbours' LD
OTHER_STRAND_GAP = 0.3  # in frequency
ALPHA = -0.25  # an effect's variance per allele goes as [f(1 - f)] to this power
MOST_FOR_CHECKS = 0.1  # of the shrinkage of LD
MOST_OVERLAP = 0.8  # beyond it, what is left is mostly the error of the removal


class Evidence(NamedTuple):
    """The outside z-scores that can be fitted, with the study's LD among them."""

    ld: LdBlocks
    places: Indices
    z: Floats
    error: Floats  # of the effect per ALT allele, to a common factor
    used: Flags
    mismatch: Floats  # one number: the share by which `ld` is shrunk

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(
            save(self.ld._asdict() | dict(zip(self._fields[1:], self[1:], strict=True)))
        )

    @classmethod
    def load(cls, path: str | Path) -> Evidence:
        arrays = load_file(path)
        return cls(LdBlocks(*map(arrays.pop, LdBlocks._fields)), **arrays)

    def among(self, snp_set: Indices) -> Evidence:
        return self._replace(used=self.used & np.isin(self.places, snp_set))

    def fit(self, variants: pd.DataFrame, seed: int, threads: int) -> Posterior:
        frequency = variants["frequency"].to_numpy()[self.places]
        scale = (frequency * (1 - frequency)) ** ALPHA / self.error**2
        return posterior(
            self.ld,
            self.mismatch.item(),
            self.z,
            self.used * scale / np.median(scale),
            seed,
            threads,
        )

    def score(self, fit: Posterior, study: Study, threads: int) -> OutsideScore:
        places, error = self.places[self.used], self.error[self.used]
        effects = fit.mean[self.used] * error
        mean = 2 * study.variants["frequency"].to_numpy()[places]
        roughly = max(np.sqrt(effects**2 @ (mean * (1 - mean / 2))), 1e-30)
        mean = coarse_means(mean, levels_for_effects(mean, effects / roughly))
        (sums,) = linear_scores(
            study.genotypes.take(places), effects[None] / roughly, mean[None], threads
        )
        spread = sums.std() or 1
        size = roughly * spread
        return OutsideScore(
            places,
            effects / size,
            fit.variance[self.used] * (error / size) ** 2,
            mean,
            sums / spread,
        )


class Weighed(NamedTuple):
    evidence: Evidence
    score: OutsideScore
    table: pd.DataFrame  # each common variant's z, and the outcome
    facts: OutsideFacts


def weigh(study: Study, statistics: pd.DataFrame, seed: int, threads: int) -> Weighed:
    """`statistics` are from `match_statistics`. The trait serves only to find shared people."""
    common = common_among(study.variants, np.arange(len(study.variants)), MIN_MAF)
    table = _screened(study.variants.iloc[common], statistics.iloc[common]).set_axis(common)
    places = common[table["outcome"] == USED]
    if not len(places):
        raise InputError(
            "outside.summary_statistics has an effect for none of the study's common variants. Use "
            "the full GWAS."
        )
    people = study.participants.by_id(np.ones(study.genotypes.sample_count, bool))
    people = np.sort(people[evenly(len(people), PEOPLE_FOR_LD)])
    panel = study.genotypes.take(places).for_people(people)
    basis = orthonormal_basis(study.participants.covariates[people])
    ld = LdBlocks.of(panel, study.variants.iloc[places], basis, threads)
    z, error = (table.loc[places, name].to_numpy() for name in ("z", "error"))
    share = mismatch(ld, z, threads)
    # Wrong signs look like a mismatch too, and the full shrinkage would hide them.
    ld.shrink(first := min(share, MOST_FOR_CHECKS))
    evidence = Evidence(ld, places, z, error, ~discordant(ld, z, threads), np.array([share]))
    ld.shrink(1 - (1 - share) / (1 - first))
    table.loc[places[~evidence.used], "outcome"] = AT_ODDS

    fit, own = evidence.fit(study.variants, seed, threads), _own_z(study, places, threads)
    overlap = estimate_overlap(ld, share, z, fit.fitted, own, evidence.used, threads)
    if is_left_out := overlap.is_found and abs(overlap.correlation) > MOST_OVERLAP:
        evidence = evidence.among(places[:0])
        table.loc[places, ["z", "outcome"]] = np.nan, "mostly from the study's own people"
    elif overlap.is_found:
        evidence = evidence._replace(z=overlap.removed(z, own))
        fit, table.loc[places, "z"] = evidence.fit(study.variants, seed, threads), evidence.z
    facts = OutsideFacts(
        outcomes=table["outcome"].value_counts().to_dict(),
        mismatch=share,
        overlap=overlap.correlation,
        overlap_error=overlap.error,
        has_overlap=overlap.is_found,
        is_left_out=is_left_out,
    )
    return Weighed(
        evidence, evidence.score(fit, study, threads), table.drop(columns="error"), facts
    )


def _screened(variants: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """Each variant's z, the error of its effect, and whether it is used or why not."""
    own, frequency = variants["frequency"], given["frequency"]
    spread = (
        frequency.where(frequency.between(0, 1, "neither")).fillna(own).pipe(lambda f: f * (1 - f))
    )
    has_errors = given["error"].count() > given["z"].count() / 2
    people = (
        1 / (given["error"] ** 2 * spread)
        if has_errors
        else given["people"].where(given["people"] > 0)
    )
    people = (people / people.median()).fillna(1)
    two_faced = (variants["ref"] + variants["alt"]).isin(["AT", "TA", "CG", "GC"])
    reasons = {
        "not in the file": given["neg_log10_p"].isna(),
        "no direction": given["z"].isna(),
        "far fewer people than the rest": people < FEWEST_PEOPLE,
        "A/T or C/G with the other strand's frequency": two_faced
        & ((frequency - own).abs() - (1 - frequency - own).abs() > OTHER_STRAND_GAP),
    }
    outcome = np.select(list(reasons.values()), list(reasons), USED).astype(object)
    usable = np.flatnonzero(outcome == USED)
    outcome[usable[~_thinned(given["z"].abs().to_numpy()[usable])]] = "thinned out"
    return variants[["variant"]].assign(
        z=given["z"], error=(people * spread) ** -0.5, outcome=outcome
    )


def _thinned(strength: Floats) -> Flags:
    """Of too many, each stretch keeps its first, or its best if that is promising."""
    stretch = np.arange(len(strength)) * min(len(strength), MOST_VARIANTS) // max(len(strength), 1)
    best = pd.Series(strength * (strength > PROMISING_Z)).groupby(stretch).idxmax()
    return np.isin(np.arange(len(strength)), best)


def _own_z(study: Study, places: Indices, threads: int) -> Floats:
    genotypes = study.genotypes.take(places)
    tests = ScoreTests(genotypes.sample_count, [NullModel(study.participants.everyone.for_tests())])
    parts = genotypes.scan(lambda span: tests.test(genotypes.exact(span)), threads, "own z-scores")
    z: Floats = np.concatenate([(each.effect / each.error)[:, 0] for each in parts]).astype(float)
    return np.nan_to_num(z)
