"""The statistics of gene tests."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from scipy.sparse import block_diag, csr_array

from skat import has_skat, pooled, r_skat
from snplearn.annotation.gene_variants import variants_within
from snplearn.annotation.masks import variant_sets
from snplearn.association.null_model import NullModel
from snplearn.association.set_tests import Drift, set_tests
from snplearn.association.sparse_scores import SparseScores
from snplearn.discovery.genes import GeneSearch
from snplearn.discovery.search import Search
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import common_among
from snplearn.genotypes.sparse import rare_alleles
from snplearn.stats.carriers import saddlepoint_p
from snplearn.stats.quadratic import cauchy_combination, mixture_tail
from snplearn.traits.kinds import KINDS
from support import (
    DEFAULTS,
    draw_status,
    draw_trait,
    group_of,
    gwas_of,
    mixed_model_of,
    random_calls,
    spaced_variants,
    study_of,
)


def rare_calls(rng, variants, people, most=0.008, missing=0.0):
    calls = np.zeros((variants, people), np.int8)
    counts = np.ceil((2 * people * most) ** (rng.random(variants) ** 2)).astype(int)
    calls[np.arange(variants).repeat(counts), rng.integers(people, size=counts.sum())] = 1
    calls.flat[rng.integers(calls.size, size=int(missing * calls.size))] = -9
    return calls


def planted_sets(rng, kind, people, genes):
    """Sets of calls, whose effects run from none to strong, one way or both."""
    sets = [rare_calls(rng, rng.integers(8, 40), people, missing=0.01) for _ in range(genes)]
    covariates = rng.normal(size=(people, 3))
    score = 0.3 * covariates[:, 0]
    group = group_of(draw_trait(rng, kind, score), covariates)
    # Carriers are drawn given the trait, so that the genes do not drown each other.
    residual = NullModel(group).residual(group)
    for number, calls in enumerate(sets):
        for row in calls:
            lean = np.exp(
                residual
                / residual.std()
                * number
                / genes
                * 60
                / people**0.5
                * (rng.choice([-1, 1]) if number % 2 else 1)
            )
            count = np.sum(row > 0)
            row[row > 0] = 0
            row[rng.choice(people, count, p=lean / lean.sum())] = 1
    return group, sets


def tested(null, sets):
    calls = np.concatenate(sets)
    alleles = rare_alleles(Genotypes.in_memory(calls), np.zeros(len(calls), bool))
    members = block_diag([csr_array(np.ones((1, len(each)))) for each in sets], "csr")
    return set_tests(SparseScores(null), alleles, members, 1.0, Drift())


tested.__test__ = False


@pytest.mark.parametrize("statistic", [1e-4, 0.5, 3, 40, 900])
def test_the_tail_of_a_mixture_is_exact(statistic):
    for freedom in (1, 2, 7, 300):
        expected = stats.chi2.sf(statistic, freedom)
        assert mixture_tail(3 * statistic, np.full(freedom, 3.0)) == pytest.approx(
            expected, rel=1e-5, abs=0
        )
    # Weights in pairs make a sum of exponentials.
    expected = (5 * np.exp(-statistic / 10) - 0.2 * np.exp(-statistic / 0.4)) / 4.8
    assert mixture_tail(statistic, np.array([5, 5, 0.2, 0.2])) == pytest.approx(
        expected, rel=1e-5, abs=0
    )


def test_the_cauchy_combination_keeps_equal_and_tiny_p_values():
    p = np.array([0.3, 0.3, 1e-250, 1.0, 0.1, 0.6])
    expected = stats.cauchy.sf(np.average(stats.cauchy.isf(p[4:]), weights=[3, 1]))
    combined = cauchy_combination(p, np.array([0, 0, 1, 1, 2, 2]), np.array([1, 1, 1, 1, 3, 1.0]))
    assert combined == pytest.approx([0.3, 2e-250, expected], rel=1e-6, abs=0)


@pytest.mark.parametrize(("count", "cases"), [(5, 3), (5, 5), (30, 9), (200, 30)])
def test_the_saddlepoint_follows_the_binomial_where_normal_theory_fails(count, cases):
    carriers = np.tile([1, np.log(0.05 / 0.95), 0], (count, 1))
    p = saddlepoint_p(carriers, False, cases - 0.05 * count, 0.0475 * count)
    at_least, more = stats.binom.sf([cases - 1, cases], count, 0.05)
    assert at_least / 4 < p < 1.01 * at_least
    assert p > more
    assert 2 * stats.norm.sf((cases - 0.05 * count) / np.sqrt(0.0475 * count)) < p / 100


@given(
    arrays(np.int8, (3, 70), elements=st.sampled_from([0, 1, 2, -9])),
    arrays(bool, 3),
    st.booleans(),
)
def test_rare_alleles_are_the_dense_ones_with_missing_calls_at_the_mean(calls, of_ref, as_dosages):
    values = np.where(calls == 1, np.float32(0.75), calls) if as_dosages else calls
    copies = np.ma.array(np.where(of_ref[:, None], 2 - values, values), mask=calls < 0)
    expected = np.where(calls < 0, -copies.mean(axis=1, keepdims=True).filled(0), copies.data)
    assert rare_alleles(Genotypes.in_memory(values), of_ref).toarray() == pytest.approx(expected)


@pytest.mark.skipif(not has_skat(), reason="needs R's SKAT")
@pytest.mark.parametrize("kind", ["case-control", "quantitative"])
def test_burden_and_skat_equal_r(kind, rng, tmp_path):
    group, sets = planted_sets(rng, kind, people=3000, genes=40)
    ours = tested(NullModel(group.for_tests()), sets)
    for test, given_to_r in (("burden", sets), ("skat", map(pooled, sets))):
        theirs = np.log10(r_skat(tmp_path, group, given_to_r, test, exact=True)[test])
        theirs = theirs[theirs.between(-10, -0.1)]
        assert theirs.min() < -7
        assert np.log10(ours[f"p_{test}"])[theirs.index].tolist() == pytest.approx(
            theirs.tolist(), rel=0.05
        )


def test_acat_v_and_the_effect_equal_those_from_statsmodels(rng):
    calls = random_calls(rng, 6, 6000, frequency=(0.003, 0.009))
    covariates = rng.normal(size=(6000, 2))
    status = draw_status(rng, 0.8 * calls.sum(axis=0) + 0.3 * covariates[:, 0])
    (ours,) = tested(NullModel(group_of(status, covariates)), [calls]).itertuples()
    design = sm.add_constant(covariates)
    null = sm.GLM(status, design, sm.families.Binomial()).fit()
    p, maf = (
        [null.score_test(exog_extra=row[:, None])[1].item() for row in calls * 1.0],
        calls.mean(axis=1) / 2,
    )
    weights = stats.beta.pdf(maf, 1, 25) ** 2 * maf * (1 - maf)
    assert ours.p_acat_v == pytest.approx(
        stats.cauchy.sf(np.average(stats.cauchy.isf(p), weights=weights)), rel=0.01
    )
    full = sm.Logit(status, np.c_[design, calls.sum(axis=0)]).fit(disp=0)
    assert (ours.effect, ours.error) == pytest.approx((full.params[-1], full.bse[-1]), rel=0.02)
    assert ours.carriers_cases == status @ calls.any(axis=0)


@pytest.mark.parametrize("kind", KINDS)
def test_null_sets_hold_their_level_with_few_cases_or_a_skewed_trait(kind, rng):
    ancestry = (rng.random(3000) < 0.3) * 1.0
    trait = draw_trait(rng, kind, ancestry, events=0.05)
    if "status" in trait:
        trait["status"] = 1.0 * (rng.random(3000) < 0.03 + 0.06 * ancestry)
    elif "value" in trait:
        trait["value"] = np.exp(trait["value"] / 500)
    sets = [rare_calls(rng, 6, 3000) for _ in range(5000)]
    for calls in sets[::2]:
        calls[:, ancestry == 0] = 0
    found = tested(NullModel(group_of(trait, ancestry[:, None]).for_tests()), sets).filter(
        like="p_"
    )
    assert (found < 0.01).mean().between(0.005, 0.014).all()
    assert found.min(axis=None) > 3e-6


def searched(study, effects):
    nulls = mixed_model_of(study)[0]
    additive = gwas_of(study, nulls)["neg_log_10_p_value"].to_numpy()
    common = common_among(study.variants, np.arange(len(additive)), 0.01)
    effects = effects.assign(
        frequency=study.variants["frequency"].to_numpy()[effects["place"]], category=""
    )
    sets = variant_sets(effects, study.variants, DEFAULTS.gene_tests)
    search = GeneSearch(Search(study, nulls, additive, common, 0.01), sets)
    tables = search.tables(effects)
    return tables["gene_results"].set_index("gene"), tables, search


def in_genes(count, each, first=0, classes=("lof", "missense", "synonymous")):
    places = np.arange(count * each)
    names = [f"G{place // each}" for place in places]
    return pd.DataFrame(
        {"gene": names, "place": first + places, "consequence": np.resize(classes, len(places))}
    )


@pytest.mark.parametrize("kind", KINDS)
def test_planted_genes_are_confirmed_and_a_synonymous_one_is_not(kind, rng):
    calls, effects = rare_calls(rng, 20 * 60, 5000), in_genes(20, 60)
    weights = np.zeros(len(calls))
    weights[0:60:3] = weights[122:180:3] = 1.6
    weights[61:120:3] = np.resize([3, -3], 20)
    trait = draw_trait(rng, kind, weights @ calls)
    calls[0] = 2 - calls[0]  # ALT is the major allele
    genes, tables, _ = searched(study_of(calls, trait), effects)
    assert (
        set(genes.index[genes["confirmed"]]) == {"G0", "G1"} == set(tables["gene_variants"]["gene"])
    )
    assert genes.loc["G0", "mask"] == "lof"
    assert genes.loc["G0", f"{KINDS[kind].effect}_low"] > KINDS[kind].no_effect
    assert genes.loc["G0", "carriers"] < 600
    assert genes.loc["G1", "test"] != "burden"
    assert genes.loc["G2", "p_synonymous"] < 1e-6
    assert genes["p_confirmed"].tolist() == pytest.approx((genes["p"] * 200).clip(upper=1).tolist())


def test_a_gene_on_the_haplotype_of_a_common_finding_is_not_confirmed(rng):
    common, rare = random_calls(rng, 1, 6000, frequency=(0.1, 0.1)), rare_calls(rng, 60, 6000)
    rare[:30] = (rng.random((30, 6000)) < 0.025) & (common > 0)
    status = draw_status(rng, 1.4 * common[0] + 1.5 * rare[30:].sum(axis=0))
    study = study_of(np.r_[common, rare], status, variants=spaced_variants(61, gap=20_000))
    genes = searched(study, in_genes(2, 30, first=1))[0]
    assert (genes["p_alone"] < 1e-6).all()
    assert (genes["given"] == "1:20000:A:C").all()
    assert genes.loc["G0", "p"] > 0.01
    assert genes.loc["G1", "confirmed"]


def test_more_rare_calls_in_all_cases_confirm_no_gene(rng):
    status = draw_status(rng, np.zeros(4000))
    calls = rare_calls(rng, 40 * 150, 4000)
    calls[(rng.random(calls.shape, np.float32) < 0.35) & (status == 0)] = 0
    study, effects = study_of(calls, status), in_genes(40, 150)
    genes, _, search = searched(study, effects)
    assert search.drift.effects.min() > 0.2
    assert not genes["confirmed"].any()
    assert searched(study, effects.query("consequence != 'synonymous'"))[0]["confirmed"].sum() > 10


def test_with_only_a_gtf_a_variant_belongs_to_each_gene_around_it():
    variants = spaced_variants(8, gap=100, chromosomes=2)
    genes = pd.DataFrame(
        {
            "gene": [*"ABCD"],
            "chrom": [*"1129"],
            "start": [100, 200, 401, 1],
            "end": [300, 200, 900, 900],
        }
    )
    found = variants_within(variants, genes)
    assert found[["gene", "place"]].to_numpy().tolist() == [["A", 0], ["A", 1], ["A", 2], ["B", 1]]
