import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar

from snplearn.cohort.splits import TEST, VALIDATION
from snplearn.cohort.study import Cohort
from snplearn.evaluation.comparison import mcnemar
from snplearn.evaluation.metrics import adjusted
from snplearn.evaluation.operating import accuracy_by_quantile, predictive_values
from snplearn.evaluation.traits import regress_traits
from snplearn.stats.roc import auc, auc_interval, delong_test
from support import draw_status, program


def test_adjusting_removes_confounding_and_keeps_signal(rng):
    site, genetic = rng.integers(2, size=20_000), rng.normal(size=20_000)
    is_case = draw_status(rng, 2 * site + genetic) == 1
    noise = site + rng.normal(size=20_000)
    assert auc(noise, is_case) > 0.58
    assert auc(adjusted(noise, site[:, None]), is_case) == pytest.approx(0.5, abs=0.012)
    assert auc(adjusted(genetic + site, site[:, None]), is_case) == pytest.approx(
        auc(genetic, is_case), abs=0.005
    )
    assert auc(adjusted(np.full(20_000, 3.3), site[:, None]), is_case) == 0.5


def test_mcnemar_matches_statsmodels(rng):
    right, other = rng.random((2, 300)) < [[0.7], [0.62]]
    expected = reference_mcnemar(pd.crosstab(right, other)).pvalue
    assert mcnemar(right, other)[2] == pytest.approx(expected)
    assert mcnemar(right, right) == (0, 0, 1)


def test_delong_matches_proc(rng, tmp_path):
    is_case = np.arange(400) < 150
    first = np.round(is_case + rng.normal(size=400), 1)
    second = np.round(first + rng.normal(size=400))
    pd.DataFrame({"y": is_case * 1, "a": first, "b": second}).to_csv(tmp_path / "d.csv")
    script = f"""d <- read.csv("{tmp_path}/d.csv")
        r <- function(x) pROC::roc(d$y, x, quiet=TRUE, direction="<")
        cat(sprintf("%.12g", c(pROC::roc.test(r(d$a), r(d$b))$p.value, pROC::ci.auc(r(d$a)))))"""
    p, low, value, high = map(float, program("Rscript", "-e", script).split())
    assert delong_test(first, second, is_case)[1] == pytest.approx(p, rel=1e-8)
    assert auc_interval(first, is_case, np.ones(400, bool)) == pytest.approx((value, low, high))


def test_operating_points_match_the_theory_for_normal_scores(rng):
    status = np.arange(200_000) % 2
    role = np.where(np.arange(200_000) < 100_000, VALIDATION, TEST)
    scores = pd.DataFrame({"model": "m", "snp_set": "s", "split": 1, "role": role})
    scores = scores.assign(person=scores.index, score=rng.normal(status - 0.5))  # exact log odds
    cohort = Cohort(pd.DataFrame({"status": status}), None, None, None)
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
        status=people.index % 2, cohort=rng.choice(["a", "b"], 2000), unrelated=people.index > 99
    )
    data = people.assign(e4=people["apoe"].str.count("4"), e2=people["apoe"].str.count("2"))
    data["cv"] = rng.normal(data["status"])
    data["onset_age"] = rng.normal(80 - 8 * data["e4"] - 2 * data["cv"], 5)
    data["pathology"] = rng.normal(2 * data["status"])
    no_pcs = pd.DataFrame(index=people.index)
    slopes, boxes = regress_traits(
        people, data[["onset_age", "pathology"]], no_pcs, {"all": data[["cv"]]}
    )
    slopes = slopes.set_index(["trait", "predictor"])
    expected = ols(
        "onset_age ~ cv + e2 + e4 + cohort", data.query("status == 1 and unrelated")
    ).fit()
    found = slopes.loc[("onset_age", "cv"), ["slope", "slope_low", "slope_high"]]
    assert found.tolist() == pytest.approx([expected.params["cv"], *expected.conf_int().loc["cv"]])
    assert slopes.at[("pathology", "cv"), "p"] > 0.01
    assert len(boxes.query("trait == 'onset_age' and predictor == 'cv'")) == 6
