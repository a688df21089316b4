"""The gain over the clinical variables, and the other measures of a score."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import brier_score_loss, roc_auc_score

from snplearn.evaluation.effect_sizes import effect_sizes, liability_r2
from snplearn.evaluation.gain import gain_table
from snplearn.samples.ancestry import ancestry_groups
from snplearn.traits.kinds import KINDS
from snplearn.traits.roles import FIT, TEST, VALIDATION
from support import draw_status, draw_trait, study_of


def causes(rng, people):
    """The log odds from age, from e4 and from other genes."""
    return (
        0.6 * rng.normal(size=people),
        1.1 * rng.binomial(2, 0.2, people),
        rng.normal(size=people),
    )


def people_of(trait, age, e4):
    people = study_of(np.zeros((1, len(age)), np.int8), trait, covariates=age[:, None]).participants
    people.samples[["e4", "apoe"]] = pd.DataFrame({"e4": e4 / 1.1, "apoe": None})
    people.roles[:] = np.resize([TEST] * 3 + [VALIDATION] + [FIT] * 6, len(age))
    return people


def gains(people, published=(), **scores):
    table = pd.concat(
        pd.DataFrame(
            {
                "model": name.partition("_")[0],
                "snp_set": name.partition("_")[2] or "all",
                "split": 1,
                "score": score,
            }
        ).reset_index(names="person")[(people.roles[0] != FIT) | (name in published)]
        for name, score in scores.items()
    )
    return gain_table(table, people, published).set_index(["model", "snp_set", "baseline"])


def repeated_gains(rng, size, repeats, people=3000):
    """Over APOE, of a score that holds e4 and other genes, whose true effect has this `size`."""
    for _ in range(repeats):
        age, e4, genes = causes(rng, people)
        own = people_of(draw_status(rng, age + e4 + size * genes), age, e4)
        yield gains(own, mine=e4 + (size or 0.3) * genes).loc["mine", "all", "apoe"]


def true_gain(rng, size):
    age, e4, genes = causes(rng, 500_000)
    status = draw_status(rng, age + e4 + size * genes)
    return roc_auc_score(status, age + e4 + size * genes) - roc_auc_score(status, age + e4)


def test_the_interval_covers_the_true_gain_and_no_gain_is_seldom_claimed(rng):
    found, truth = pd.DataFrame(repeated_gains(rng, 0.6, 150)), true_gain(rng, 0.6)
    assert 0.9 <= ((found["gain_low"] < truth) & (truth < found["gain_high"])).mean() <= 0.99
    assert ((found["p"] < 0.05) == (found["gain_low"] > 0)).all()
    assert (pd.DataFrame(repeated_gains(rng, 0, 100, 1000))["p"] < 0.05).mean() <= 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_each_baseline_takes_what_it_knows(rng, kind):
    age, e4, genes = causes(rng, 12_000)
    people = people_of(draw_trait(rng, kind, age + e4 + genes), age, e4)
    unit = 300 if kind == "quantitative" else 1
    table = gains(
        people,
        ["theirs"],
        mine=unit * (e4 + genes),
        mine_apoe=unit * e4,
        theirs=unit * genes,
        theirs_apoe=0 * e4,
    )
    gain = table.loc["mine"]["gain"]
    assert gain["all", "covariates"] > gain["all", "apoe"] > 0.04
    assert gain["all", "snp_set:apoe"] == pytest.approx(gain["all", "apoe"], abs=0.002)
    for nothing in (("all", "theirs"), ("apoe", "apoe"), ("apoe", "snp_set:all")):
        assert gain[nothing] == pytest.approx(0, abs=0.002)


def test_effect_sizes_match_statsmodels_in_each_ancestry(rng):
    age, e4, score = causes(rng, 9000)
    status, ancestry = draw_status(rng, age + 0.8 * score), 1 + (np.arange(9000) < 3000)
    predictions = pd.DataFrame(
        {"model": "mine", "snp_set": "all", "split": 1, "person": range(9000), "score": score}
    )
    table = effect_sizes(predictions, people_of(status, age, e4), ancestry, 0.1).set_index(
        "ancestry"
    )
    for name, own in {"all": ancestry > 0, "2": ancestry == 2}.items():
        y, x, row = status[own], score[own], table.loc[name]
        per_sd = sm.Logit(y, sm.add_constant(np.c_[age[own], x / x.std()])).fit(disp=0)
        assert row.filter(like="per_sd").tolist() == pytest.approx(
            np.exp([per_sd.params[-1], *per_sd.conf_int()[-1]]), rel=0.005
        )
        assert row["calibration_slope"] == pytest.approx(
            sm.Logit(y, sm.add_constant(x)).fit(disp=0).params[1], rel=0.005
        )
        assert row["brier"] == pytest.approx(brier_score_loss(y, expit(x)))
        assert (
            row["odds_ratio_top_tenth_low"] < np.exp(0.8 * 1.755) < row["odds_ratio_top_tenth_high"]
        )


def test_liability_r2_is_that_of_the_population_in_a_sample_rich_in_cases(rng):
    score = rng.normal(size=1_000_000)
    is_case = 0.4 * score + np.sqrt(1 - 0.4**2) * rng.normal(size=len(score)) > norm.isf(0.05)
    taken = is_case | (rng.random(len(score)) < 0.05)
    observed = np.corrcoef(score[taken], is_case[taken])[0, 1] ** 2
    assert liability_r2(observed, is_case[taken].mean(), 0.05) == pytest.approx(0.16, abs=0.006)


def test_ancestries_are_clusters_and_noise_has_none(rng):
    truth, pcs = np.repeat([1, 2, 3], [600, 300, 100]), rng.normal(size=(1000, 5))
    assert set(ancestry_groups(pcs)) == set(ancestry_groups(pcs[:, :0])) == {1}
    pcs[:, :2] += 12 * np.c_[truth == 2, truth == 3]
    np.testing.assert_array_equal(ancestry_groups(pcs), truth)
