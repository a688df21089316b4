"""The adjusted GWAS, clumping and outside summary statistics."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.association.score_test import ScoreTests
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.clumping import clump
from support import (
    DEFAULTS,
    changed,
    draw_status,
    group_of,
    gwas_of,
    random_calls,
    spaced_variants,
    study_of,
)


def gwas(calls, status, covariates):
    study = study_of(calls, status, "all", covariates)
    return gwas_of(study, NullModels.plain(study), threads=2)


def test_score_tests_match_statsmodels_in_overlapping_samples(rng):
    calls, age = random_calls(rng, 12, 6000, (0.008, 0.9)), rng.normal(size=(6000, 2))
    calls[0] = rng.random(6000) < 0.009  # takes the path for rare variants
    status = draw_status(rng, age[:, 0] + 0.3 * calls[1])
    members = [np.arange(5500), np.arange(300, 6000)]
    found = ScoreTests(6000, [NullModel(group_of(status, age, m)) for m in members]).test(calls)
    assert not found.few.any()
    for column, people in enumerate(members):
        null = sm.GLM(status[people], sm.add_constant(age[people]), sm.families.Binomial()).fit()
        expected = [null.score_test(exog_extra=row[people, None] * 1.0)[0].item() for row in calls]
        np.testing.assert_allclose(found.chi2[:, column], expected, rtol=1e-3, atol=1e-4)


def test_refits_match_statsmodels_at_any_scale_of_covariates(rng):
    calls, age = random_calls(rng, 5, 2000, missing=0.05), rng.uniform(60, 90, 2000)
    covariates = np.c_[age, age**2, rng.normal(0, 1e-4, 2000)]
    status = draw_status(rng, age / 10 + 0.7 * calls.clip(0).sum(axis=0))
    table = gwas(calls, status, covariates)
    for row, found in zip(calls, table.itertuples(), strict=True):
        design = sm.add_constant(np.c_[row, standardised(covariates)][row >= 0])
        expected = sm.Logit(status[row >= 0], design).fit(disp=False)
        assert (found.beta, found.standard_error) == pytest.approx(
            (expected.params[1], expected.bse[1]), rel=2e-3
        )
        assert found.alt_count_cases == row[(row >= 0) & (status == 1)].sum()
        assert found.n_controls == np.sum((row >= 0) & (status == 0))


def test_the_mixed_models_refit_is_the_likelihood_ratio_beside_its_scores(rng):
    calls, age = random_calls(rng, 4, 3000, missing=0.03), rng.normal(size=(3000, 1))
    known = rng.normal(size=3000)
    status = draw_status(rng, known + age[:, 0] + [0.4, 0.5, -0.4, 2] @ calls.clip(0))
    study = study_of(calls, status, "all", age)
    fitted = NullModel(study.participants.everyone, known).score
    nulls = replace(
        NullModels.plain(study), kind="mixture", scores=fitted[None], variance_ratio=np.full(4, 0.8)
    )
    table = gwas_of(study, nulls, threads=2)
    assert set(table["test"]) == {"lrt"}
    for row, found in zip(calls, table.itertuples(), strict=True):
        design = sm.add_constant(np.c_[age, row][row >= 0])
        small, large = (
            sm.GLM(
                status[row >= 0], design[:, :terms], sm.families.Binomial(), offset=known[row >= 0]
            ).fit()
            for terms in (2, 3)
        )
        assert found.beta == pytest.approx(large.params[2] / 0.8, rel=2e-3)
        z = found.beta / found.standard_error
        assert z**2 == pytest.approx(2 * (large.llf - small.llf) / 0.8, rel=2e-3)
        assert found.p_value == pytest.approx(stats.chi2.sf(z**2, 1), rel=1e-3, abs=0)


def standardised(columns):
    return (columns - columns.mean(axis=0)) / columns.std(axis=0)


def test_separated_constant_and_overwhelming_variants(rng):
    status = np.arange(9000) % 2 * 1.0
    calls = np.zeros((4, 9000), np.int8)
    calls[0, 1:400:2] = 1  # only in cases
    calls[2] = np.where(rng.random(9000) < 0.9, 2 * status, 2 - 2 * status)
    calls[3] = 2
    table = gwas(calls, status, np.zeros((9000, 0)))
    assert table["test"].str[:4].tolist() == ["firt", "none", "wald", "none"]
    assert table.loc[1, ["beta", "standard_error", "p_value"]].tolist() == [0, np.inf, 1]
    # GWAS-SSF's validator demands both.
    assert table.iloc[:, :9].notna().all(axis=None)
    assert table["neg_log_10_p_value"].min() > 0
    assert 4 < table["beta"][0] < 8
    assert 308 < table["neg_log_10_p_value"][2] < np.inf


def test_rare_variants_keep_their_error_rate_in_a_one_to_twenty_cohort(rng):
    status, sex = (np.arange(4200) < 200) * 1.0, rng.integers(2, size=(4200, 1)) * 1.0
    calls = random_calls(rng, 8000, 4200, (0.0003, 0.01))
    p = gwas(calls, status, sex).query("standard_error < inf")["p_value"]
    assert np.mean(p < 0.01) < 0.014
    assert np.mean(p < 0.001) < 0.002


def write_statistics(path, variants, **columns):
    table = {
        "chromosome": "chr1",
        "base_pair_location": variants["pos"],
        "effect_allele": "c",
        "other_allele": "A",
    }
    pd.DataFrame(table | columns).to_csv(path, sep="\t", index=False, na_rep="#NA")
    return path


def test_clumping_matches_brute_force(tmp_path, rng):
    calls = random_calls(rng, 1300, 300)
    for row in range(1, 1300):
        calls[row] = np.where(rng.random(300) < 0.95, calls[row - 1], calls[row])
    variants, p = spaced_variants(1300, gap=400_000).assign(row=range(1300)), rng.random(1300)
    variants.loc[[7, 8], "marker"] = ["rs429358", "rs7412"]
    settings = changed(
        DEFAULTS.clump, p_values=write_statistics(tmp_path / "g.tsv", variants, p_value=p)
    )
    linked = (np.corrcoef(calls) ** 2 > 0.75) & (
        np.abs(np.subtract.outer(*[np.arange(1300)] * 2)) <= 2
    )
    expected = np.zeros(1300, bool)
    for row in [7, 8, *np.argsort(p)]:
        expected[row] |= not (linked[row] & expected).any()
    expected[[7, 8]] = True
    kept = clump(Genotypes.in_memory(calls), variants, settings, "GRCh38", threads=2)
    assert 300 < kept.sum() < 700
    np.testing.assert_array_equal(kept, expected)
