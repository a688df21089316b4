"""From tests in all people to loci: the error rate, artefacts, signals and credible sets."""

import numpy as np
import pytest
from scipy import stats

from snplearn.association.multiplicity import families, independent_tests
from snplearn.association.null_model import NullModel
from snplearn.association.units import Ranking
from snplearn.discovery import artefacts, pairs
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.single_effects import credible_set, fit_single_effects
from support import discovered, draw_status, group_of, random_calls, spaced_variants, study_of


def linked_calls(rng, variants, people, keep, frequency=0.35):
    """Each haplotype keeps its allele from one variant to the next with the chance `keep`."""
    alleles = rng.random((variants, 2, people)) < frequency
    for row in range(1, variants):
        alleles[row] = np.where(rng.random((2, people)) < keep, alleles[row - 1], alleles[row])
    return alleles.sum(axis=1, dtype=np.int8)


def by_place(study, table):
    """The rows of method `any`, by the place of their variant, or their two."""
    places = {name: place for place, name in enumerate(study.variants["variant"])}
    table = table[table["method"] == "any"]
    keys = [
        (places[one], places[other]) if other in places else places[one]
        for one, other in table[["variant", "partner"]].to_numpy()
    ]
    return dict(zip(keys, table.itertuples(), strict=True))


def found_and_kept_out(study):
    tables = discovered(study)
    turned_away = by_place(study, tables["candidates"].dropna(subset="reason"))
    return by_place(study, tables["hits"]), {key: row.reason for key, row in turned_away.items()}


def test_the_shares_add_up_and_an_absent_family_gives_its_own_to_the_first():
    found = families(common=1000, additive_tests=3000, genes=200)
    assert {name: 10**-each.threshold for name, each in found.items()} == pytest.approx(
        {
            "additive": 0.0325 / 3000,
            "genotypic": 0.005 / 1000,
            "pair": 0.0075 / 499_500,
            "gene": 0.005 / 200,
        }
    )
    assert families(1000, 3000)["additive"].share == 0.75
    assert [families(common, 5)["additive"].share for common in (0, 1)] == [1, 0.9]


@pytest.mark.parametrize(("keep", "most"), [(0, 60), (0.9, 46), (1, 1)])
def test_the_count_of_tests_is_valid_and_near_that_of_the_simulated_maximum(rng, keep, most):
    calls = linked_calls(rng, 60, 1000, keep)
    null = NullModel(group_of(np.arange(1000) % 2))
    count = independent_tests(Genotypes.in_memory(calls), null, np.arange(60), 0, 1)
    z = rng.multivariate_normal(np.zeros(60), np.corrcoef(calls), 100_000)
    assert 0.028 < np.mean(np.abs(z).max(axis=1) > stats.norm.isf(0.0375 / count / 2)) < 0.039
    assert count <= most


def test_each_kind_of_effect_is_found_by_its_test_and_confounding_is_not(rng):
    calls, site = random_calls(rng, 60, 6000, (0.48, 0.5)), rng.integers(2, size=6000)
    calls[4] = rng.binomial(2, 0.2 + 0.5 * site)
    pair = 0.8 * (calls[2] - 1) * (calls[3] - 1)
    status = draw_status(rng, 0.5 * calls[0] + 0.8 * (calls[1] == 1) + pair + 1.5 * site)
    calls[5, (site == 1) & (status == 1) & (rng.random(6000) < 0.25)] = 0
    calls[0, (status == 1) & (rng.random(6000) < 0.01)] = -9
    study = study_of(calls, status, site.astype(str), site[:, None] * 1.0)
    tables = discovered(study, Ranking.by_importance(np.array([0, 30]), np.ones(2)))
    hits = by_place(study, tables["hits"].fillna({"flags": ""}))
    assert {key: (row.evidence, row.flags) for key, row in hits.items()} == {
        0: ("additive", "missing calls differ by status"),
        1: ("genotypic", ""),
        (2, 3): ("pair", ""),
        5: ("genotypic", "effect differs between cohorts"),
    }
    assert hits[0].odds_ratio_low < np.exp(0.45) < hits[0].odds_ratio_high
    assert hits[1].odds_ratio_het > 1.7 > hits[1].odds_ratio_hom
    assert hits[1].p_confirmed == pytest.approx(hits[1].p_value * 60 / 0.1, rel=1e-9, abs=0)
    assert hits[2, 3].p_confirmed == pytest.approx(
        hits[2, 3].p_value * 1770 / 0.15, rel=1e-9, abs=0
    )
    assert [row.genome_wide for row in (hits[0], hits[1])] == [True, False]
    # Only the nominated locus has held-out evidence, and a row for the method.
    assert (hits[0].p_held_out < 1e-6, np.isnan(hits[1].p_held_out)) == (True, True)
    assert hits[0].odds_ratio_held_out == pytest.approx(hits[0].odds_ratio, rel=0.02)
    assert tables["hits"].query("method == 'mine'")["variant"].tolist() == [hits[0].variant]
    assert by_place(study, tables["candidates"])[30].p_confirmed > 0.05
    assert set(tables["credible_sets"]["variant"]) == set(
        study.variants["variant"][[0, 1, 2, 3, 5]]
    )


def test_noise_gives_a_locus_no_more_often_than_the_error_rate_allows(rng):
    calls, site = linked_calls(rng, 40, 1050, 0.5), rng.integers(2, size=(1050, 1)) * 1.0
    statuses = ((rng.logistic(size=1050) < site[:, 0] - 3.5) * 1.0 for _ in range(40))
    assert sum(len(discovered(study_of(calls, y, "all", site))["hits"]) > 0 for y in statuses) <= 4


def test_a_common_variant_under_5e_8_is_found_however_many_tests_there_are(rng, monkeypatch):
    monkeypatch.setattr("snplearn.discovery.search.independent_tests", lambda *_: 1e30)
    calls = random_calls(rng, 30, 3000)
    study = study_of(calls, draw_status(rng, 0.45 * calls[7]))
    (row,) = discovered(study)["hits"].query("evidence == 'additive'").itertuples()
    assert (row.genome_wide, row.p_confirmed) == (True, 1)


def test_an_effect_that_differs_by_ancestry_pairs_with_nothing(rng):
    ancestry = rng.integers(2, size=10_000)
    calls = rng.binomial(2, 0.15 + 0.6 * ancestry, (20, 10_000)).astype(np.int8)
    calls[0] = rng.binomial(2, 0.3, 10_000)
    status = draw_status(rng, (0.3 + 1.3 * ancestry) * (calls[0] - 0.6))
    hits, kept_out = found_and_kept_out(study_of(calls, status, "all", ancestry[:, None] * 1.0))
    assert list(hits) == [0]
    assert kept_out == dict.fromkeys([(0, other) for other in range(1, 20)], pairs.BY_COVARIATES)


@pytest.mark.parametrize(
    ("in_cases", "in_controls", "becomes"),
    [(0.8, 0.2, [0, 2]), (0.1, 0.9, [0, 2]), (1, 0, [0, 2]), (0.9, 0.3, [0])],
)
def test_allele_dropout_is_kept_out(rng, in_cases, in_controls, becomes):
    calls, status = random_calls(rng, 40, 5000, (0.3, 0.5)), np.arange(5000) % 2 * 1.0
    batch = rng.random(5000) < np.where(status, in_cases, in_controls)
    lost = batch & (calls[:5] == 1) & (rng.random((5, 5000)) < 0.35)
    calls[:5][lost] = rng.choice(becomes, lost.sum())
    hits, kept_out = found_and_kept_out(study_of(calls, status))
    assert not hits
    assert {place for place, reason in kept_out.items() if reason in artefacts.BATCH_SIGNS} == set(
        range(5)
    )


@pytest.mark.parametrize("log_odds", [0, -3.5])
def test_true_effects_that_upset_hardy_weinberg_stay(rng, log_odds):
    calls = random_calls(rng, 30, 60_000, (0.3, 0.5))
    risk = 0.7 * (calls[0] == 1) + (calls[1] == 2) + 0.8 * (calls[2] > 0) - 0.8 * (calls[3] > 0)
    status = rng.logistic(size=60_000) < risk - risk.mean() + log_odds
    chosen = np.r_[np.flatnonzero(status)[:2000], np.flatnonzero(~status)[:2000]]
    assert set(found_and_kept_out(study_of(calls[:, chosen].copy(), status[chosen] * 1.0))[0]) == {
        0,
        1,
        2,
        3,
    }


def test_informative_missing_calls_and_a_signal_that_tags_lack_are_kept_out(rng):
    calls, status = linked_calls(rng, 30, 6000, 0.95), np.arange(6000) % 2 * 1.0
    calls[29] = rng.binomial(2, 0.15, 6000)
    calls[29, (status == 1) & (calls[29] > 0) & (rng.random(6000) < 0.35)] = -9
    calls[10] += (status == 1) & (calls[10] < 2) & (rng.random(6000) < 0.14)
    hits, kept_out = found_and_kept_out(
        study_of(calls, status, variants=spaced_variants(30, gap=50_000))
    )
    assert not hits
    assert (kept_out[10], kept_out[29]) == (artefacts.UNSHARED, artefacts.MISSING_CALLS)


def test_an_untyped_cause_in_long_ld_is_one_locus(rng):
    calls = linked_calls(rng, 81, 4000, 0.95)
    study = study_of(np.delete(calls, 40, axis=0), draw_status(rng, 2.0 * calls[40]))
    assert list(found_and_kept_out(study)[0]) in ([39], [40])


def test_two_causes_close_by_are_two_signals_and_a_far_one_is_a_locus(rng):
    calls = linked_calls(rng, 200, 8000, 0.8)
    status = draw_status(rng, 0.9 * calls[20] - 0.5 * calls[26] + 0.4 * calls[150])
    calls[20, rng.random(8000) < 0.04] = -9  # its tags then hold a little of their own
    study = study_of(calls, status, variants=spaced_variants(200, gap=20_000))
    tables, names = discovered(study), study.variants["variant"]
    assert {key: row.signals for key, row in by_place(study, tables["hits"]).items()} == {
        20: 2,
        150: 1,
    }
    assert tables["credible_sets"].query("pip > 0.5")[
        ["signal", "variant"]
    ].to_numpy().tolist() == [
        [1, names[20]],
        [2, names[26]],
        [1, names[150]],
    ]


def two_causes(rng):
    calls = linked_calls(rng, 40, 1500, 0.97)
    return calls, 0.28 * calls[8] - 0.25 * calls[30] + rng.normal(size=1500)


def single_effects(calls, trait):
    both = np.corrcoef(calls, trait)
    return fit_single_effects(both[-1, :-1] * np.sqrt(len(trait)), both[:-1, :-1], len(trait))


# susieR 0.12.35 on `two_causes`, wherever the PIP is over 0.02.
SUSIE_PIPS = {
    4: 0.07,
    5: 0.101,
    6: 0.172,
    7: 0.543,
    8: 0.108,
    27: 0.047,
    28: 0.136,
    29: 0.066,
    30: 0.14,
    31: 0.46,
    32: 0.059,
    33: 0.04,
    34: 0.022,
}


def test_pips_agree_with_susier(rng):
    pip = single_effects(*two_causes(rng)).pip
    assert {place: pip[place] for place in np.flatnonzero(pip > 0.02)} == pytest.approx(
        SUSIE_PIPS, abs=0.01
    )


def test_credible_sets_hold_their_cause(rng):
    calls, held = linked_calls(rng, 40, 1500, 0.97), []
    for cause in rng.integers(40, size=100):
        chances = single_effects(calls, 0.25 * calls[cause] + rng.normal(size=1500)).chances[0]
        held.append(cause in (members := credible_set(chances)))
        assert len(members) < 30
    assert np.mean(held) >= 0.92
