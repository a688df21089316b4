"""The exact tests of a variant and a pair, and what methods nominate."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from snplearn.association.likelihood import LikelihoodTests, neg_log10_chi2
from snplearn.association.loci import locus_leads
from snplearn.association.null_model import NullModel
from snplearn.association.units import Ranking, Unit
from snplearn.discovery.held_out import by_locus, nominate
from snplearn.genotypes import apoe
from support import draw_status, draw_trait, group_of, random_calls, spaced_variants


def likelihood_tests(status, covariates):
    return LikelihoodTests(NullModel(group_of(status, covariates)))


def oracle(status, null, added):
    small, large = (
        sm.Logit(status, sm.add_constant(np.column_stack(x))).fit(disp=False)
        for x in (null, null + added)
    )
    return -stats.chi2.logsf(2 * (large.llf - small.llf), len(added)) / np.log(10)


def test_variant_and_pair_tests_match_statsmodels(rng):
    calls, age = random_calls(rng, 2, 1500, missing=0.02), rng.normal(size=1500)
    status = draw_status(rng, age + 0.4 * (calls[0] == 1) + 0.3 * (calls[0] * calls[1]).clip(0, 4))
    tests, both = likelihood_tests(status, age[:, None]), calls.min(axis=0) >= 0
    first, second = ([1.0 * (row[both] == k) for k in (1, 2)] for row in calls)
    masked = np.where(both, calls[0], -9)
    assert tests.variant(masked) == pytest.approx(
        oracle(status[both], [age[both]], first), rel=1e-4
    )
    products = [a * b for a in first for b in second]
    assert tests.pair(*calls) == pytest.approx(
        oracle(status[both], [age[both], *first, *second], products), rel=1e-4
    )


def test_an_offset_and_a_variance_ratio_enter_the_test(rng):
    calls, offset = random_calls(rng, 1, 1500), rng.normal(size=1500)
    status = draw_status(rng, offset + 0.5 * calls[0])
    small, large = (
        sm.GLM(status, design, sm.families.Binomial(), offset=offset).fit().llf
        for design in (np.ones(1500), sm.add_constant(calls[0]))
    )
    found = LikelihoodTests(NullModel(group_of(status), offset), 1.25).dosage(calls[0])
    assert found == pytest.approx(-np.log10(stats.chi2.sf(2 * (large - small) / 1.25, 1)), rel=1e-4)


def test_a_small_homozygote_class_is_merged_and_no_variation_gives_p_1(rng):
    calls = np.repeat(np.int8([0, 1, 2]), [400, 91, 9])
    age = rng.normal(size=500)
    status = draw_status(rng, calls * 1.0)
    tests = likelihood_tests(status, age[:, None])
    assert tests.variant(calls) == pytest.approx(
        oracle(status, [age], [1.0 * (calls > 0)]), rel=1e-4
    )
    for useless in (np.zeros(500, np.int8), np.full(500, -9, np.int8)):
        assert tests.variant(useless) == tests.pair(useless, calls) == 0


def test_rare_variants_keep_their_error_rate_when_cases_are_few(rng):
    tests = likelihood_tests((np.arange(1000) < 50) * 1.0, rng.normal(size=(1000, 1)))
    evidence = [tests.variant(calls) for calls in random_calls(rng, 1500, 1000, (0.002, 0.01))]
    assert np.mean(np.array(evidence) > 2) < 0.02


@pytest.mark.parametrize("freedom", [1, 2, 4])
def test_tiny_p_values_stay_finite(freedom):
    half = 2000
    exact = {1: np.log(2) + stats.norm.logsf(np.sqrt(2 * half)), 2: -half, 4: np.log1p(half) - half}
    assert neg_log10_chi2(2 * half, freedom) == pytest.approx(
        -exact[freedom] / np.log(10), rel=1e-5
    )


def test_loci_reach_500_kb_and_apoe_is_one():
    pos = [1_000_000, 1_400_000, 1_800_000, 44_450_000, 46_400_000, 46_600_000]
    variants = apoe.mark(spaced_variants(6).assign(chrom="19", pos=pos), "GRCh38")
    assert locus_leads(variants, np.arange(6)).tolist() == [0, 0, 2, 3, 3, 5]
    assert locus_leads(variants, np.array([1, 0, 2])).tolist() == [1, 1, 1]


def test_nominees_are_capped_and_near_pairs_are_skipped():
    ranking = Ranking.by_importance(np.arange(1000), np.ones(1000)).with_pairs(
        np.array([[5, 6], [500, 10]]), np.ones(2)
    )
    units = [
        unit.places for unit in nominate({1: ranking}, spaced_variants(1000, gap=100_000))["unit"]
    ]
    assert units[:4] == [(0,), (1,), (2,), (6,)]
    assert units[100:] == [(10, 500)]


def test_a_locus_takes_the_median_of_its_splits_best_held_out_p_times_its_nominees():
    rows = [("a", 1, 0, 9), ("b", 1, 1, 2), ("b", 2, 1, 6), ("a", 3, 0, 3)]  # 0 and 1 tag one locus
    nominees = pd.DataFrame(rows, columns=["method", "split", "place", "neg_log10_p"])
    units = [Unit((place,)) for place in nominees["place"]]
    found = by_locus(nominees.assign(unit=units, locus=[units[0]] * 4, importance=1.0))
    assert {method: row["p_held_out"] for (method, _), row in found.items()} == pytest.approx(
        {"any": 1e-6, "a": (1e-9 + 1e-3) / 2, "b": (1e-2 + 1e-6) / 2}
    )
    assert found["any", units[0]]["nominated_in"] == [1, 2, 3]


def test_firth_survives_a_lone_carrier_whose_event_comes_first(rng):
    age = rng.normal(size=6000)
    table = draw_trait(rng, "time-to-event", 2 * age, events=0.05)
    first = int(age.argmin())
    table.loc[first, ["entry", "time", "event"]] = 0, table.query("event == 1")["time"].min(), 1
    tests = LikelihoodTests(NullModel(group_of(table, age[:, None])))
    effect, _, chi2 = tests.additive((np.arange(6000) == first).astype(np.int8), "firth")
    expected = tests.null.trait.variance(tests.null.score)[first]
    assert effect > 5
    assert chi2 == pytest.approx(-2 * (np.log(2 * expected) + 1), rel=0.25)
