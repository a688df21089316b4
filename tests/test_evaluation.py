import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.formula.api import ols
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar

from snplearn.evaluation.metrics import risk_strata
from snplearn.evaluation.operating import accuracy_by_quantile, predictive_values
from snplearn.evaluation.regressions import regress_outcomes
from snplearn.stats.linear import residual_score
from snplearn.stats.roc import auc, auc_interval, delong_gap, roc_curve
from snplearn.traits.case_control import CaseControl
from snplearn.traits.roles import TEST, VALIDATION
from snplearn.traits.study import Participants
from snplearn.traits.trait import Adjustment
from support import draw_status, group_of, program


def adjusted_auc(score, status, covariates):
    return auc(
        score, status == 1, risk_strata(group_of(status, covariates.reshape(len(status), -1)))
    )


@pytest.mark.parametrize("strength", [2, 6])
def test_adjusting_removes_confounding(rng, strength):
    site = rng.random(40_000) < 0.43
    status, score = draw_status(rng, strength * site), site + rng.normal(0, 0.3, 40_000)
    assert auc(score, status == 1) > 0.65
    assert adjusted_auc(score, status, site * 1.0) == pytest.approx(0.5, abs=0.02)
    assert auc(residual_score(np.full(40_000, 3.3), site[:, None]), status == 1) == 0.5


def test_a_covariate_that_predicts_status_does_not_lower_the_adjusted_auc(rng):
    """In cases and controls, a normal score has the AUC of its shift at any age."""
    status = np.arange(20_000) % 2
    score, age = rng.normal(0.7 * status), rng.normal(-1.6 * status)
    expected = stats.norm.cdf(0.7 / np.sqrt(2))
    assert adjusted_auc(score, status, age) == pytest.approx(expected, abs=0.01)
    assert auc(residual_score(score, age[:, None]), status == 1) < expected - 0.05


def test_the_stratified_auc_is_a_weighted_mean_and_its_interval_holds_its_level(rng):
    strata, is_case = rng.integers(12, size=300), rng.random(300) < 0.3
    is_case[strata == 0] = True
    score = np.round(rng.normal(is_case + strata), 1)
    parts = [(is_case[strata == each], score[strata == each]) for each in range(1, 12)]
    expected = np.average(
        [roc_auc_score(*part) for part in parts], weights=[len(y) * y.var() for y, _ in parts]
    )
    assert auc(score, is_case, strata) == pytest.approx(expected)
    grid = np.linspace(0, 1, 1001)
    assert roc_curve(score, is_case, strata, grid).mean() == pytest.approx(expected, abs=0.01)
    intervals = [
        auc_interval(rng.normal(strata), is_case, strata >= 0, strata) for _ in range(1000)
    ]
    # In small strata it errs wide.
    assert np.mean([low < 0.5 < high for _, low, high in intervals]) == pytest.approx(
        0.965, abs=0.02
    )


def test_an_interval_is_as_wide_as_its_unrelated_people_allow(rng):
    is_case = np.arange(200) < 60
    score, everyone = rng.normal(2.5 * is_case), np.ones(200, bool)
    _, low, high = auc_interval(score, is_case, everyone)
    with_copies = auc_interval(np.tile(score, 5), np.tile(is_case, 5), np.arange(1000) < 200)
    assert with_copies[1:] == pytest.approx((low, high), abs=0.001)
    clear = np.abs(score - 1.25) > 2  # the few unrelated people are told apart without fault
    assert auc_interval(score, is_case, clear).low < low
    assert auc_interval(np.arange(8), np.arange(8) > 3, everyone[:8]) == pytest.approx(
        (1, 0.025**0.25, 1)
    )


def test_mcnemar_matches_statsmodels(rng):
    right, other = rng.random((2, 300)) < [[0.7], [0.62]]
    expected = reference_mcnemar(pd.crosstab(right, other)).pvalue
    trait, given = CaseControl(np.arange(len(right)) % 2.0), Adjustment(None, None)
    first, second = ((2 * trait.values - 1) * (2 * each - 1) for each in (right, other))
    assert trait.compare(first, second, given)[-1] == pytest.approx(expected)
    assert trait.compare(first, first, given)[2:] == (0, 0, 1)


def test_delong_matches_proc(rng, tmp_path):
    is_case = np.arange(400) < 150
    first = np.round(is_case + rng.normal(size=400), 1)
    second = np.round(first + rng.normal(size=400))
    pd.DataFrame({"y": is_case * 1, "a": first, "b": second}).to_csv(tmp_path / "d.csv")
    script = f"""d <- read.csv("{tmp_path}/d.csv")
        r <- function(x) pROC::roc(d$y, x, quiet=TRUE, direction="<")
        cat(sprintf("%.12g", c(pROC::roc.test(r(d$a), r(d$b))$p.value, pROC::ci.auc(r(d$a)))))"""
    p, low, value, high = map(float, program("Rscript", "-e", script).split())
    assert delong_gap(first, second, is_case).p == pytest.approx(p, rel=1e-8)
    assert auc_interval(first, is_case, np.ones(400, bool)) == pytest.approx((value, low, high))


def test_operating_points_match_the_theory_for_normal_scores(rng):
    status = np.arange(200_000) % 2
    role = np.where(np.arange(200_000) < 100_000, VALIDATION, TEST)
    scores = pd.DataFrame({"model": "m", "snp_set": "s", "split": 1, "role": role})
    scores = scores.assign(person=scores.index, score=rng.normal(status - 0.5))  # exact log odds
    cohort = Participants(None, CaseControl(status * 1.0), None, None, None)
    values = predictive_values(scores, cohort, cost_ratio=1).set_index(
        ["prevalence", "operating_point"]
    )
    hit = stats.norm.cdf(0.5)
    assert values.at[(0.2, "zero"), "ppv"] == pytest.approx(hit / (hit + 4 * (1 - hit)), abs=0.01)
    assert values.at[(0.2, "optimal"), "threshold"] == pytest.approx(np.log(4), abs=0.15)
    accuracy = accuracy_by_quantile(scores, cohort)["accuracy"]
    assert accuracy[0] == pytest.approx(hit, abs=0.01)
    assert accuracy.is_monotonic_increasing


def test_trait_slopes_match_statsmodels_and_status_is_not_pathology(rng):
    people = pd.DataFrame({"apoe": rng.choice(["e3/e3", "e3/e4", "e2/e3", "e4/e4"], 2000)})
    people = people.assign(
        e4=people["apoe"].str.count("4"),
        status=people.index % 2,
        cohort=rng.choice(["a", "b"], 2000),
        unrelated=people.index > 99,
    )
    data = people.assign(e2=people["apoe"].str.count("2"))
    data["cv"] = rng.normal(data["status"])
    data["onset_age"] = rng.normal(80 - 8 * data["e4"] - 2 * data["cv"], 5)
    data["pathology"] = rng.normal(2 * data["status"])
    no_pcs = pd.DataFrame(index=people.index)
    slopes, boxes = regress_outcomes(
        people, data[["onset_age", "pathology"]], no_pcs, {"all": data[["cv"]]}
    )
    slopes = slopes.set_index(["trait", "predictor"])
    expected = ols(
        "onset_age ~ cv + e2 + e4 + cohort", data.query("status == 1 and unrelated")
    ).fit()
    found = slopes.loc[("onset_age", "cv"), ["slope", "slope_low", "slope_high"]]
    assert found.tolist() == pytest.approx([expected.params["cv"], *expected.conf_int().loc["cv"]])
    assert slopes.at[("pathology", "cv"), "p"] > 0.01
    alone = regress_outcomes(
        people,
        data[["onset_age"]],
        no_pcs,
        {"apoe": data[["e4"]].rename(columns={"e4": "cv"})},
        ["apoe"],
    )[0].iloc[-1]
    assert (alone["slope"], pd.isna(alone["apoe_adjusted"])) == (pytest.approx(-8, abs=0.7), True)
    assert len(boxes.query("trait == 'onset_age' and predictor == 'cv'")) == 6
