"""The mixed model: its calibration among relatives, its power, and heritability."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from snplearn.association import mixed_model
from snplearn.association.full_kinship import FullKinship
from snplearn.association.heritability import PROBES, Heritability, haseman_elston, reml
from snplearn.association.mixture_regression import MixtureRegression
from snplearn.association.null_models import NullModels
from snplearn.association.standardised import Standardised
from snplearn.core.parallel import Pool
from snplearn.genotypes.formats.plink import open_plink
from snplearn.genotypes.matrix import Genotypes
from snplearn.simulate.design import Design
from snplearn.simulate.genome import lay_out
from snplearn.simulate.people import Population
from snplearn.stats.linear import orthonormal_basis, residuals
from support import (
    draw_status,
    gwas_of,
    mixed_model_of,
    public_data,
    random_calls,
    spaced_variants,
    study_of,
)

SIZE = 4  # of a sibship


def sibships(rng, variants, families):
    """Calls, and the rows of `relatives`."""
    parents = rng.random((2, 2, variants, families, 1)) < rng.uniform(0.1, 0.5, (variants, 1, 1))
    picked = np.where(rng.random((2, variants, families, SIZE)) < 0.5, parents[0], parents[1])
    starts = SIZE * np.arange(families)
    pairs = [(s + a, s + b, 0.25) for s in starts for a in range(SIZE) for b in range(a)]
    return picked.sum(axis=0, dtype=np.int8).reshape(variants, -1), pairs


def standard(values):
    return (values - values.mean(axis=-1, keepdims=True)) / values.std(axis=-1, keepdims=True)


def z_of(study, nulls):
    table = gwas_of(study, nulls)
    return (table["beta"] / table["standard_error"]).to_numpy()


def test_sibships_with_a_shared_environment_are_calibrated_and_all_count(rng):
    calls, pairs = sibships(rng, 10_000, 600)
    risk = standard(calls[:20].sum(axis=0)) + rng.normal(0, 2, 600).repeat(SIZE)
    status = (rng.logistic(size=2400) < risk - 3.2) * 1.0
    study = study_of(
        calls, status, variants=spaced_variants(10_000, chromosomes=10), relatives=pairs
    )
    nulls = mixed_model_of(study, 2)[0]
    mixed, unrelated = z_of(study, nulls), z_of(study, NullModels.plain(study))
    unaware = study_of(calls, status)
    assert (nulls.kind, len(nulls.group)) == ("mixture", 2400)
    assert np.mean(z_of(unaware, NullModels.plain(unaware))[1000:] ** 2) > 1.3
    assert np.mean(mixed[1000:] ** 2) == pytest.approx(1, abs=0.04)
    assert np.mean(mixed[:20]) > 1.4 * np.mean(unrelated[:20])


@pytest.mark.parametrize("most_markers", [2000, 600])
def test_a_large_effect_elsewhere_adds_power_and_no_inflation(rng, monkeypatch, most_markers):
    monkeypatch.setattr(mixed_model, "MOST_MARKERS", most_markers)
    calls = random_calls(rng, 2000, 5000, missing=0.002)
    status = draw_status(rng, 3 * calls[1].clip(0) + 0.25 * calls[500:540].clip(0).sum(axis=0))
    study = study_of(calls, status, variants=spaced_variants(2000, chromosomes=4))
    mixed, plain = z_of(study, mixed_model_of(study, 2)[0]), z_of(study, NullModels.plain(study))
    assert np.mean(mixed[500:540] ** 2) > 1.25 * np.mean(plain[500:540] ** 2)
    assert np.mean(mixed[1000:] ** 2) == pytest.approx(1, abs=0.12)


def test_on_pure_noise_it_is_plain_regression(rng):
    calls, age = random_calls(rng, 3000, 800), rng.normal(size=(800, 1))
    study = study_of(
        calls, draw_status(rng, age[:, 0]), "all", age, spaced_variants(3000, chromosomes=6)
    )
    nulls, heritability = mixed_model_of(study, 1)
    assert abs(heritability.h2) < 2.5 * heritability.standard_error
    mixed, plain = z_of(study, nulls), z_of(study, NullModels.plain(study))
    assert np.corrcoef(mixed, plain)[0, 1] > 0.99
    assert mixed.std() == pytest.approx(plain.std(), rel=0.02)


@pytest.mark.parametrize(("variants", "chromosomes"), [(400, 10), (3000, 1)])
def test_too_few_markers_give_the_plain_model(rng, variants, chromosomes):
    sites = spaced_variants(variants, chromosomes=chromosomes)
    study = study_of(
        random_calls(rng, variants, 100), np.arange(100) % 2, variants=sites, relatives=[0, 1, 0.25]
    )
    nulls, heritability = mixed_model_of(study, 1)
    assert (nulls.kind, len(nulls.group), np.isnan(heritability.h2)) == ("plain", 99, True)


def test_heritability_leaves_out_what_siblings_share_and_has_an_honest_error(rng):
    calls, pairs = sibships(rng, 1500, 500)
    first, second, kinship = np.transpose(pairs)
    relatives = csr_array(
        (2 * kinship, (first.astype(int), second.astype(int))), shape=(2000, 2000)
    )
    relatives, genotypes, found, unaware = relatives + relatives.T, standard(calls), [], []
    with Pool(1) as pool:
        matrix = Standardised(Genotypes.in_memory(calls), np.zeros((2000, 0)), pool)
        for _ in range(40):
            trait = rng.normal(0, (0.3 / 1500) ** 0.5, 1500) @ genotypes + rng.normal(
                0, 0.4**0.5, 2000
            )
            regression = MixtureRegression(
                matrix, trait + rng.normal(0, 0.3**0.5, 500).repeat(SIZE)
            )
            given = (
                matrix,
                regression.trait[:, None],
                np.full(1500, 1 / 1500),
                rng.choice([-1.0, 1.0], (2000, PROBES)),
            )
            found.append(haseman_elston(*given, relatives)[0].heritability)
            unaware.append(haseman_elston(*given)[0].heritability.h2)
    h2, error = np.transpose(found)
    assert np.mean(unaware) > 0.45
    assert h2.mean() == pytest.approx(0.3, abs=0.025)
    assert h2.std() == pytest.approx(error.mean(), rel=0.35)


def test_the_liability_scale_matches_a_simulated_threshold(rng):
    genetic = rng.normal(0, 0.1**0.5, 2_000_000)
    ill = genetic + rng.normal(0, 0.9**0.5, len(genetic)) > stats.norm.isf(0.05)
    chosen = ill | (rng.random(len(ill)) < 0.1)
    # Pairs' products regress on a kinship that is standardised in the population.
    slope = np.cov(genetic[chosen], standard(ill[chosen] * 1.0))[0, 1]
    found = Heritability(slope**2 / 0.1, 0.01).on_liability_scale(ill[chosen].mean(), 0.05)
    assert found.h2 == pytest.approx(0.1, rel=0.03)


def test_the_full_kinship_predicts_each_person_as_a_fit_without_them_does(rng):
    calls, age = sibships(rng, 300, 30)[0], rng.normal(size=(120, 1))
    trait = residuals(standard(calls[:60].sum(axis=0)) + rng.normal(size=120), age)
    basis, parts = orthonormal_basis(age), np.arange(300) % 3
    kinship = FullKinship(Genotypes.in_memory(calls), parts, trait, basis, Pool(1))
    rows = standard(residuals(calls.T * 1.0, age).T)
    whole, h2 = rows.T @ rows / 300 * 118 / 120, kinship.heritability.h2

    contrasts = np.linalg.svd(basis)[0][:, 2:]

    def restricted_likelihood(share):
        covariance = contrasts.T @ (share * whole + (1 - share) * np.eye(120)) @ contrasts
        left = trait @ contrasts
        scale = left @ np.linalg.solve(covariance, left) / 118
        return stats.multivariate_normal(cov=scale * covariance).logpdf(left)

    assert h2 == pytest.approx(max(np.linspace(0, 0.98, 50), key=restricted_likelihood), abs=0.015)
    assert reml(whole, trait, basis).h2 == h2 > 0
    # A flat prior on the covariates' effects is a very wide normal one.
    others = rows[parts != 1].T @ rows[parts != 1] / 300 * 118 / 120
    covariance = h2 * others + (1 - h2) * np.eye(120) + 1e6 * basis @ basis.T
    expected = covariance[0, 1:] @ np.linalg.solve(covariance[1:, 1:], trait[1:])
    assert kinship.predictor(1)[0] @ trait == pytest.approx(expected, abs=1e-3)


def mice_with_a_simulated_trait():
    """Every fourth variant of the first six chromosomes, in the first 900 mice."""
    source, rng = open_plink(public_data("mouse_hs_coat") / "mouse.bed"), np.random.default_rng(1)
    sites = source.sites[source.sites["chrom"].isin(list("123456"))][::4]
    calls = source.read(sites.index.to_numpy())[:, :900].copy()
    status = draw_status(rng, 1.5 * standard(rng.normal(size=len(calls)) @ calls.clip(0)))
    variants = spaced_variants(len(calls)).assign(chrom=sites["chrom"].to_numpy())
    chain = [(mouse, mouse + 1, 0.25) for mouse in range(899)]
    return study_of(calls, status, variants=variants, relatives=chain)


# GEMMA 0.98.5's z at every 50th of those variants, with a kinship from the other chromosomes.
GEMMA_Z = [0.53, 0.76, 0.93, 0.56, -0.71, -1.57, -1.13, -1.13, 0.49, 0.12, -1.88]
GEMMA_Z += [-2.49, 1.24, 0.57, -3.55, 0.29, 0.57, 0.75, -0.30, -1.79, 0.22, -3.69]


def test_related_mice_agree_with_gemma():
    study = mice_with_a_simulated_trait()
    nulls = mixed_model_of(study, 2)[0]
    assert nulls.kind == "full kinship"
    np.testing.assert_allclose(z_of(study, nulls)[::50], GEMMA_Z, atol=0.4)


def test_simulated_families_share_what_they_should_and_null_chromosomes_hold_nothing(rng, tmp_path):
    pd.DataFrame({"maf": [0.01, 0.3], "odds_ratio": [2, 0.9]}).to_csv(tmp_path / "loci", sep="\t")
    design = Design(
        people=700, variants=2000, block_size=1, rare_share=0, fst=0, null_chromosomes=(1, 2)
    )
    design = replace(design, siblings=100, sibship_size=3, cousins=100, cousin_set_size=3)
    variants, people = lay_out(design.with_loci_of(tmp_path / "loci")), Population(design)
    assert set(variants.query("chrom in ['1', '2']")["role"]) <= {"none", "batch"}
    listed = variants.query("role == 'additive'").sort_values("frequency")
    np.testing.assert_allclose(
        listed[["frequency", "effect"]], [[0.01, np.log(2)], [0.3, np.log(0.9)]]
    )
    calls = standard(people.true_calls(variants[variants["frequency"] > 0.1], rng))
    for kind, relatedness in {"sibling": 0.5, "cousin": 0.125}.items():
        _, second, third = people.families[kind].members
        assert np.mean(calls[:, second] * calls[:, third]) == pytest.approx(relatedness, abs=0.015)
