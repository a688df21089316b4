"""Each statistic against an independent oracle."""

import math
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats
from scipy.special import logsumexp
from sklearn.metrics import average_precision_score, roc_auc_score

from snplearn.stats.bit_columns import (
    COLUMNS,
    as_bits,
    column_group,
    count_columns,
    empty_tiles,
    row_lists,
)
from snplearn.stats.bits import GroupCounter
from snplearn.stats.exact import fisher_neg_log10_p, hardy_weinberg_p, log_factorials
from snplearn.stats.linear import independent_columns, residuals, with_intercept
from snplearn.stats.logistic import fit_logistic
from snplearn.stats.roc import auc, auc_interval, average_precision
from support import draw_status


def fisher(a, b, c, d):
    cells = (np.array([[n]], np.int32) for n in (a, a + b, a + c, a + b + c + d))
    return fisher_neg_log10_p(*cells, np.array([-np.inf]), log_factorials(a + b + c + d))[0, 0]


counts = st.integers(0, 12) | st.integers(0, 400)


@given(counts, counts, counts, counts)
def test_fisher_matches_scipy(a, b, c, d):
    if min(a + b, c + d, a + c, b + d) == 0:
        assert np.isnan(fisher(a, b, c, d))
    else:
        expected = stats.fisher_exact([[a, b], [c, d]]).pvalue
        assert 10 ** -fisher(a, b, c, d) == pytest.approx(expected, rel=1e-7, abs=0)
        assert fisher(a, b, c, d) == fisher(c, d, a, b) == fisher(b, a, d, c)


def test_fisher_matches_scipy_on_every_small_table():
    for a, b, c, d in np.ndindex(6, 6, 6, 6):
        if min(a + b, c + d, a + c, b + d):
            expected = stats.fisher_exact([[a, b], [c, d]]).pvalue
            assert 10 ** -fisher(a, b, c, d) == pytest.approx(expected)


def test_fisher_stays_finite_below_the_smallest_float():
    log_chance = stats.hypergeom.logpmf(np.arange(9001), 22000, 9000, 10000)
    expected = -logsumexp(log_chance[log_chance <= log_chance[7000] + 1e-9]) / math.log(10)
    assert expected > 1000
    assert fisher(7000, 3000, 2000, 10000) == pytest.approx(expected, rel=1e-10)


@given(st.integers(0, 60), st.integers(0, 60), st.integers(1, 60), st.booleans())
def test_hardy_weinberg_matches_exact_fractions(het, hom_alt, hom_ref, two_sided):
    people, alt = het + hom_alt + hom_ref, het + 2 * hom_alt
    ways = {
        h: 2**h * math.comb(people, h) * math.comb(people - h, (alt - h) // 2)
        for h in range(alt % 2, min(alt, 2 * people - alt) + 1, 2)
    }
    tail = sum(n for h, n in ways.items() if (n <= ways[het] if two_sided else h >= het))
    found = hardy_weinberg_p(np.array([het]), np.array([hom_alt]), np.array([people]), two_sided)
    assert found[0] == pytest.approx(float(Fraction(tail, sum(ways.values()))), rel=1e-8, abs=0)


@given(
    arrays(
        np.int8,
        array_shapes(min_dims=2, max_dims=2, max_side=150),
        elements=st.sampled_from([0, 1, 2, -9]),
    ),
    st.integers(1, 20),
)
def test_bit_counts_match_plain_counts(calls, groups):
    members = np.random.default_rng(groups).random((groups, calls.shape[1])) < 0.5
    expected = np.stack([(calls == call).astype(int) @ members.T for call in (1, 2, -9)], axis=1)
    np.testing.assert_array_equal(GroupCounter(members).count(calls), expected)


def test_logistic_matches_statsmodels(rng):
    design, offset = with_intercept(rng.normal(size=(500, 3))), rng.normal(size=500)
    status = draw_status(rng, design[:, 1] + offset)
    expected = sm.Logit(status, design, offset=offset).fit(disp=False)
    found = fit_logistic(design, status, offset=offset)
    np.testing.assert_allclose(found.coefficients, expected.params, atol=1e-5)
    np.testing.assert_allclose(found.standard_errors, expected.bse, rtol=1e-4)
    assert found.log_likelihood == pytest.approx(expected.llf)


def test_firth_on_a_separated_table_adds_a_half_to_each_cell():
    carrier = np.repeat([1.0, 0, 0], [6, 40, 50])
    status = np.repeat([1.0, 1, 0], [6, 40, 50])
    found = fit_logistic(with_intercept(carrier), status, firth=True)
    assert found.coefficients[1] == pytest.approx(np.log(6.5 * 50.5 / (0.5 * 40.5)), rel=1e-4)


def test_auc_and_precision_match_scikit_learn_with_ties(rng):
    score = rng.integers(8, size=400).astype(float)
    is_case = draw_status(rng, score / 3) == 1
    assert auc(score, is_case) == pytest.approx(roc_auc_score(is_case, score))
    assert average_precision(score, is_case) == pytest.approx(
        average_precision_score(is_case, score)
    )


def test_auc_intervals_cover_the_truth_even_with_copies(rng):
    is_case, truth = np.tile(np.arange(200) < 100, 3), stats.norm.cdf(0.5**0.5)
    covered = []
    for _ in range(600):
        score = np.tile(rng.normal(size=200), 3) + is_case
        interval = auc_interval(score, is_case, unrelated=np.arange(600) < 200)
        covered.append(interval.low < truth < interval.high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_collinear_columns_are_found_at_any_scale(rng):
    age, pc = rng.uniform(60, 90, 100), rng.normal(0, 1e-6, 100)
    columns = np.column_stack([age, age**2, pc, np.full(100, 7), 2 * age + 1])
    assert independent_columns(columns).tolist() == [True, True, True, False, False]
    values = rng.normal(size=100)
    expected = sm.OLS(values, with_intercept(age)).fit().resid
    np.testing.assert_allclose(residuals(values, columns[:, [0, 3, 4]]), expected, atol=1e-9)


@given(st.sampled_from([1, 63, 300, 5000, 70_000]), st.sampled_from([0.0, 0.1, 1.0]))
@settings(max_examples=12)
def test_bit_sliced_counters_count_as_a_sum_does(rows, density):
    rng = np.random.default_rng(rows)
    flags, marks = rng.random((rows, COLUMNS), np.float32) < 0.99, rng.random((rows, 2)) < density
    (tile,) = empty_tiles(1, rows)
    tile[:-1] = as_bits(flags)
    counts = np.empty((2, COLUMNS), np.float32)
    count_columns(tile, row_lists(marks.astype(np.uint8), 1), counts)
    np.testing.assert_array_equal(counts, [flags[each].sum(axis=0) for each in marks.T])
    np.testing.assert_array_equal(column_group(tile, 3), flags[:, 192:256])
