"""The additive test of every variant, as a GWAS-SSF table."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.association.facts import GwasFacts
from snplearn.association.likelihood import AdditiveTest, LikelihoodTests
from snplearn.association.multiplicity import NO_EVIDENCE
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.association.refits import Refits
from snplearn.association.score_test import ScoreTests, neg_log10_p
from snplearn.core.arrays import Array, Flags, Floats, Indices, nearest_calls
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, GroupCounter
from snplearn.traits.study import Participants, Studies

# Wald's test, which is plink2's, replaces the score test from p = 0.02. Others do from 0.001.
WALD_CHI2 = 5.4
REFIT_CHI2 = 10.8
UNTESTED = "none: no variation beyond the covariates"
_TESTS = ["score", "wald", "lrt", "firth", "t", UNTESTED]
_SSF_CHROMOSOMES = {"X": "23", "Y": "24", "MT": "25"}


def associate(
    studies: Studies,
    traits: list[NullModels],
    build: str,
    threads: int,
    share: slice = slice(None),
) -> list[pd.DataFrame]:
    """Test a `share` of the variants against each trait, in one pass. `test` says where each p comes from."""
    places = np.arange(len(studies.variants))[share]
    members = [
        columns[each.group.people] for columns, each in zip(studies.columns, traits, strict=True)
    ]
    sharpest = [each.sharpened.nulls if each.sharpened else each for each in traits]
    tables = []
    for nulls, own, (results, counts) in zip(
        traits, members, _scan(studies.genotypes, places, sharpest, members, threads), strict=True
    ):
        if nulls.sharpened and (near := ~nulls.sharpened.clear[places]).any():
            ((results[near], _),) = _scan(studies.genotypes, places[near], [nulls], [own], threads)
        tables.append(
            _table(studies.variants[share], results, counts, nulls.group.trait.counts, build)
        )
    return tables


def _scan(
    genotypes: Genotypes,
    places: Indices,
    traits: list[NullModels],
    members: list[Indices],
    threads: int,
) -> list[tuple[Floats, Array]]:
    """For each trait: every variant's effect, error, chi-square and test, and its genotype counts."""
    people = np.unique(np.concatenate(members))
    genotypes, members = (
        genotypes.for_people(people),
        [np.searchsorted(people, each) for each in members],
    )
    groups = [each.group.trait.groups for each in traits]
    counter = GroupCounter(
        np.array(
            [
                np.isin(np.arange(len(people)), own[flags])
                for own, each in zip(members, groups, strict=True)
                for flags in each.values()
            ]
        )
    )
    columns = np.split(np.arange(len(counter.sizes)), np.cumsum(list(map(len, groups)))[:-1])
    results = np.empty((len(traits), len(places), 4))
    counts = np.empty((len(places), 3, len(counter.sizes)), np.int32)

    @lru_cache(threads + 1)
    def tests_of(part: int) -> tuple[ScoreTests, list[_Refiner]]:
        nulls = [each.of_part(min(part, len(each.scores) - 1), keep=False) for each in traits]
        refiners = [
            _Refiner(null, Refits(null), own, each.kind == "plain")
            for null, own, each in zip(nulls, members, traits, strict=True)
        ]
        return ScoreTests(len(people), nulls, members), refiners

    def test(rows: Indices) -> None:
        (tests, refiners), values = tests_of(parts[rows[0]]), genotypes.exact(places[rows])
        found, counts[rows] = tests.test(values), counter.count(nearest_calls(values))
        for index, refiner in enumerate(refiners):
            scored = np.c_[
                found.effect[:, index],
                found.error[:, index],
                found.chi2[:, index],
                np.zeros(len(rows)),
            ]
            ratio, own = (
                traits[index].variance_ratio[places[rows]],
                counts[rows][..., columns[index]],
            )
            results[index, rows] = refiner.refine(values, scored, found.few[:, index], ratio, own)

    # Traits share their parts, but for one with no mixed model, which has a single part.
    parts = np.max([each.part[places] for each in traits], axis=0)
    by_part = pd.Series(places).groupby(parts).indices.values()
    list(
        parallel(
            test,
            [rows[span] for rows in by_part for span in spans(len(rows), genotypes.block)],
            threads,
            "GWAS",
        )
    )
    for nulls, own in zip(traits, results, strict=True):
        ratio = nulls.variance_ratio[places]
        own[:, :2] *= nulls.group.trait.unit / nulls.attenuation(places)[:, None]
        own[:, 1:3] *= np.c_[np.sqrt(ratio), 1 / ratio]
    return [(own, counts[..., chosen]) for own, chosen in zip(results, columns, strict=True)]


def gwas_facts(nulls: NullModels, participants: Participants) -> GwasFacts:
    trait, without_pcs = (
        nulls.group.trait,
        nulls.group.covariates.shape[1] < participants.covariates.shape[1],
    )
    return GwasFacts(
        kind=nulls.kind,
        counts=trait.counts,
        rank_normalised=trait.is_ranked,
        without_pcs=without_pcs,
    )


class _Refiner(NamedTuple):
    """Puts a better test in place of the score test: for promising variants, or where it is cheap."""

    null: NullModel
    refits: Refits
    members: Indices  # the columns of its people
    is_plain: bool

    def refine(
        self, values: Array, results: Floats, few: Flags, ratio: Floats, counts: Array
    ) -> Floats:
        """`results` holds each variant's effect, its error, chi-square and test."""
        trait, usual = self.null.trait, self.is_plain & ~few
        chi2 = results[:, 2] / ratio

        def own(rows: Indices) -> Array:
            return (
                values[rows]
                if len(self.members) == values.shape[1]
                else values[rows].take(self.members, axis=1)
            )

        if trait.family == "normal":
            if len(rows := np.flatnonzero(chi2 >= (0 if self.is_plain else REFIT_CHI2))):
                results[rows, :3], results[rows, 3] = (
                    np.transpose(self.refits.linear(own(rows))),
                    _TESTS.index("t"),
                )
            return results
        if trait.family == "poisson" and len(rows := np.flatnonzero(usual & (chi2 >= 0))):
            results[rows, :3] = np.transpose(self.refits.at_null(own(rows)))
            chi2 = results[:, 2] / ratio
        rows, sizes = (
            np.flatnonzero(chi2 > np.where(usual, WALD_CHI2, REFIT_CHI2)),
            np.array(list(trait.counts.values())),
        )
        firth = np.array([few[row] or _is_separated(counts[row], sizes) for row in rows], bool)
        if len(quick := rows[~firth]):
            results[quick, :3] = np.transpose(self.refits.newton(own(quick), wald=self.is_plain))
        for row, is_firth in zip(rows, firth, strict=True):
            test: AdditiveTest = "firth" if is_firth else "wald" if self.is_plain else "lrt"
            if is_firth or np.isnan(results[row, 0]):
                results[row, :3] = LikelihoodTests(self.null).additive(
                    values[row, self.members], test
                )
            results[row, 3] = _TESTS.index(test)
        return results


def _is_separated(counts: Array, sizes: Array) -> bool:
    """Whether a threshold on the genotype puts all of one class on one side."""
    seen = np.array([sizes - counts.sum(axis=0), counts[HET], counts[HOM_ALT]]) > 0
    lowest, highest = seen.argmax(axis=0), 2 - seen[::-1].argmax(axis=0)
    return bool((lowest >= highest[::-1]).any())


def _table(
    variants: pd.DataFrame, results: Floats, counts: Array, groups: dict[str, int], build: str
) -> pd.DataFrame:
    """GWAS-SSF allows no blank, so an untested variant has no effect, an infinite error and p = 1."""
    tested = np.isfinite(results).all(axis=1, keepdims=True)
    effect, error, chi2, test = np.where(tested, results, [0, np.inf, 0, -1]).T
    evidence = neg_log10_p(chi2).clip(NO_EVIDENCE)
    called, alt = (
        list(groups.values()) - counts[:, NO_CALL],
        counts[:, HET] + 2 * counts[:, HOM_ALT],
    )
    with np.errstate(invalid="ignore"):
        frequency = alt / (2 * called)
    return pd.DataFrame(
        {
            "chromosome": variants["chrom"].replace({} if build == "other" else _SSF_CHROMOSOMES),
            "base_pair_location": variants["pos"],
            "effect_allele": variants["alt"],
            "other_allele": variants["ref"],
            "beta": effect,
            "standard_error": error,
            "effect_allele_frequency": alt.sum(axis=1) / (2 * called.sum(axis=1).clip(1)),
            "neg_log_10_p_value": evidence,
            "p_value": 10**-evidence,
            "rsid": variants["id"].where(variants["id"].str.fullmatch(r"rs[0-9]+")),
            "n": called.sum(axis=1),
            "variant": variants["variant"],
            "test": pd.array(_TESTS, dtype="str").take(test.astype(int)),
            **{
                f"{name}_{group}": values[:, index]
                for name, values in {"n": called, "alt_count": alt, "frequency": frequency}.items()
                for index, group in enumerate(groups)
                if len(groups) > 1
            },
            "id": variants["id"].mask(variants["id"] == "."),
        }
    )
