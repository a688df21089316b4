"""The screen's scans, and the stepwise model that builds on them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snplearn.association import pair_screen
from snplearn.association.pair_scan import PairScan
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.screen import ranker as screen
from snplearn.methods.stepwise import model as stepwise
from snplearn.stats.roc import auc
from support import DEFAULTS, changed, draw_status, random_calls, spaced_variants, view_of


def codes(row):
    """Dosage and heterozygosity, made orthogonal by a QR decomposition."""
    called = row >= 0
    basis, sizes = np.linalg.qr(np.c_[np.ones(called.sum()), row[called], row[called] == 1])
    result = np.zeros((2, len(row)))
    result[:, called] = (basis * (np.abs(np.diag(sizes)) > 1e-8))[:, 1:].T
    return result


def plain_statistic(first, second, residual):
    terms = [residual * u * v for u in codes(first) for v in codes(second)]
    return sum(term.sum() ** 2 / (term**2).sum() for term in terms if term.any())


@settings(max_examples=12)
@given(st.integers(2, 80), st.integers(150, 400), st.integers(1, 80))
def test_the_bit_scan_matches_brute_force(variants, people, anchors):
    rng = np.random.default_rng(variants)
    calls, is_case = random_calls(rng, variants, people, (0.3, 0.7)), rng.random(people) < 0.4
    rows = np.sort(rng.permutation(variants)[:anchors])
    expected = {
        (a, b): plain_statistic(calls[a], calls[b], is_case - is_case.mean())
        for a, b in combinations(range(variants), 2)
        if (a in rows or b in rows) and b >= a + 2
    }
    first, second, found = PairScan(Genotypes.in_memory(calls), is_case, rows, 2).best(
        np.arange(variants) + 2, 30
    )
    np.testing.assert_allclose(found, sorted(expected.values(), reverse=True)[:30], rtol=1e-3)
    np.testing.assert_allclose(
        found, [expected[pair] for pair in zip(first, second, strict=True)], rtol=1e-3
    )


@pytest.fixture
def planted(rng):
    calls = random_calls(rng, 400, 5000, (0.45, 0.5), missing=0.01)
    centred = np.where(calls < 0, 0, calls - 1)
    risk = (
        0.5 * centred[0]
        + 0.8 * (calls[100] == 1)
        + 0.8 * (centred[200] * centred[300] + centred[10] * centred[11])
    )
    status = draw_status(rng, risk)
    view, test = view_of(calls, status, variants=spaced_variants(400, gap=600_000))
    return view, calls, risk[test], status[test]


def test_the_screen_finds_what_an_additive_test_misses(planted):
    view, calls, _, _ = planted
    (ranking,) = screen.rank([view], changed(DEFAULTS.screen, variants=5, pairs=5), 0)
    assert set(ranking.places[:4]) == {0, 100, 200, 300}
    assert ranking.pairs[0].tolist() == [200, 300]
    assert (np.diff(ranking.pairs) > 1).all()  # 10 and 11 lie within 1 Mb
    half = plain_statistic(*calls[[200, 300]][:, view.fit.people], view.null.residual(view.fit)) / 2
    assert ranking.pair_importance[0] == pytest.approx(
        (half - np.log1p(half)) / np.log(10), rel=1e-3
    )


def test_a_pair_budget_pairs_only_the_best_variants(planted):
    (ranking,) = screen.rank([planted[0]], changed(DEFAULTS.screen, pair_budget=800), 0)
    assert np.isin(ranking.pairs, [0, 100]).any(axis=1).all()


def test_null_pairs_are_no_more_extreme_than_chance(rng):
    view, _ = view_of(random_calls(rng, 1000, 3000, (0.02, 0.5)), draw_status(rng, np.zeros(3000)))
    (ranking,) = screen.rank([view], DEFAULTS.screen, 0)
    assert (ranking.pair_importance > 4).sum() < 75  # 50 are expected


def test_stepwise_picks_the_true_terms(planted):
    view, _, risk, status = planted
    view = replace(view, pairs=np.array([[5, 50], [200, 300], [10, 11], [70, 90]]))
    fitted = stepwise.fit(view, DEFAULTS.stepwise)
    assert set(fitted.importance.places[:2]) == {0, 100}
    assert sorted(fitted.importance.pairs[:2].tolist()) == [[10, 11], [200, 300]]
    score = stepwise.score(fitted.weights, view.genotypes.take(fitted.places).for_people(view.test))
    assert auc(score, status == 1) > auc(risk, status == 1) - 0.015


def test_pairing_a_group_of_variants_at_a_time_changes_nothing(planted, monkeypatch):
    view = planted[0]
    settings = changed(DEFAULTS.screen, pair_budget=5 * len(view.places), pairs=20)
    (whole,) = screen.rank([view], settings, 0)
    monkeypatch.setattr(pair_screen, "PAIRED_CALLS", 1)
    np.testing.assert_equal(vars(screen.rank([view], settings, 0)[0]), vars(whole))
