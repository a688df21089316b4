"""The published and the exact numbers of family risk, enumeration as an oracle, and bad pedigrees."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snplearn.core.errors import InputError
from snplearn.family import pedigree as pedigree_module
from snplearn.family.exact import Exact
from snplearn.family.pedigree import parse_pedigree, read_pedigree
from snplearn.family.risk import assess, genotypes_by_onset
from snplearn.family.validation import validate
from support import DEFAULTS, Workflow, changed, read, snplearn

SETTINGS = DEFAULTS.family_risk
CERTAIN = changed(SETTINGS, other_causes=0)
EXAMPLE = """person father mother affected age apoe
pgf NA NA 1 82 NA
pgm NA NA 0 75 NA
mgf NA NA 0 79 NA
mgm NA NA 1 67 NA
dad pgf pgm 1 64 NA
mum mgf mgm 1 85 NA
subject dad mum 0 45 NA
"""
ALONE = "person affected age\nsubject 0 "
FACTORS = {
    "race": "white",
    "diabetes": "yes",
    "tbi": "none",
    "education": "secondary",
    "exercise": "regular",
    "diet": "other",
}
A, K, X = np.array([[0.225, 0.4962, 0.9377], [0.116, 0.1295, 0.137], [80.92, 72.294, 64.09]])
PRIOR = np.array([0.863**2, 2 * 0.863 * 0.137, 0.137**2])


def cells_of(text, **factors):
    cells = pd.read_csv(io.StringIO(text), sep=" ", dtype=str, keep_default_na=False)
    return cells.assign(
        **{
            name: np.where(cells["person"] == "subject", level, "")
            for name, level in factors.items()
        }
    )


def parsed(cells):
    return parse_pedigree(cells, lambda *parts: InputError(parts), "the test")


def percents(result, curve):
    chances = 100 * result.genotypes.set_index("person")
    return chances, 100 * result.risk.set_index("age").loc[[65, 75, 85, 95], curve]


def test_paper_mode_gives_the_published_numbers():
    result = assess(parsed(cells_of(EXAMPLE, **FACTORS)), changed(SETTINGS, mode="paper"))
    chances, risks = percents(result, ["population", "genetic", "with_factors"])
    published = [
        [91, 8, 1],
        [87, 9, 4],
        [87, 9, 4],
        [53, 26, 21],
        [49, 48, 3],
        [75, 25, 0],
        [64, 33, 3],
    ]
    computed = [
        [91.37, 7.49, 1.14],
        *[[86.5, 9, 4.5]] * 2,
        [51.77, 25.30, 22.93],
        [47.69, 48.09, 4.21],
        [73.23, 26.30, 0.47],
        [61.97, 34.18, 3.85],
    ]
    np.testing.assert_allclose(chances, published, atol=2.1)
    np.testing.assert_allclose(chances, computed, atol=0.01)
    expected = [[0.12, 5.25, 16.82, 24.03], [0.40, 9.16, 23.28, 30.71], [0.49, 11.23, 28.52, 37.61]]
    np.testing.assert_allclose(risks.T, expected, atol=0.01)
    np.testing.assert_allclose(risks["with_factors"] / risks["genetic"], 1.225)


def test_paper_mode_clips_with_a_warning(caplog):
    cells = cells_of(ALONE + "50", tbi="severe", apoe="e4/e4")
    assert assess(parsed(cells), changed(SETTINGS, mode="paper")).risk["with_factors"].max() == 1
    assert "clipped" in caplog.text


@pytest.mark.parametrize(
    ("cells", "settings", "posterior", "risks"),
    [
        (cells_of(EXAMPLE), SETTINGS, [34.78, 50.72, 14.50], [7.56, 24.38, 37.79, 43.71]),
        (cells_of(EXAMPLE), CERTAIN, [26.78, 54.00, 19.22], [9.51, 28.47, 42.35, 48.14]),
        (cells_of(EXAMPLE, **FACTORS), CERTAIN, [26.78, 54.00, 19.22], [9.49, 28.42, 42.28, 48.06]),
        (
            cells_of(EXAMPLE.replace("64 NA", "64 e3/e3")),
            CERTAIN,
            [68.42, 31.58, 0],
            [1.22, 9.86, 21.18, 27.53],
        ),
        (
            cells_of(EXAMPLE + "sib dad mum 1 70 NA"),
            CERTAIN,
            [20.53, 54.87, 24.61],
            [11.63, 32.53, 46.72, 52.36],
        ),
        (cells_of(ALONE + "45"), CERTAIN, [74.48, 23.65, 1.88], [1.65, 9.50, 20.32, 26.65]),
        (cells_of(ALONE + "80"), CERTAIN, [81.33, 18.31, 0.36], [np.nan, np.nan, 6.05, 13.51]),
        (
            cells_of(ALONE + "70", tbi="severe"),
            CERTAIN,
            [85.04, 14.92, 0.04],
            [np.nan, 16.11, 48.31, 63.55],
        ),
    ],
)
def test_the_default_mode_gives_the_specified_numbers(cells, settings, posterior, risks):
    chances, found = percents(assess(parsed(cells), settings), "with_factors")
    np.testing.assert_allclose(chances.loc["subject"], posterior, atol=0.01)
    np.testing.assert_allclose(found, risks, atol=0.01)


def test_relatives_likelihood_and_the_plainer_curves():
    model = Exact(parsed(cells_of(EXAMPLE)), CERTAIN)
    posterior, likelihood = model.infer(model.records(6))
    np.testing.assert_allclose(100 * np.exp(posterior[4]), [3.30, 71.67, 25.03], atol=0.01)
    assert likelihood == pytest.approx(-20.3442, abs=1e-4)
    result = assess(parsed(cells_of(EXAMPLE, tbi="severe")), CERTAIN)
    np.testing.assert_allclose(
        percents(result, "genetic")[1], [9.51, 28.47, 42.35, 48.14], atol=0.01
    )
    np.testing.assert_allclose(
        percents(result, "population")[1], [1.65, 9.50, 20.32, 26.65], atol=0.01
    )
    assert genotypes_by_onset(SETTINGS).set_index("age").at[55, "p0"] == pytest.approx(
        0.149, abs=0.001
    )


def test_an_affected_subject_gets_no_curve_and_early_onset_a_pointer():
    result = assess(parsed(cells_of(EXAMPLE.replace("0 45", "1 55"))), SETTINGS)
    assert result.risk["genetic"].isna().all()
    assert "counselling" in " ".join(result.sentences)


def simulate_family(rng, size, loops=True):
    """Simulated people with true copies of e4. With `loops`, anyone earlier may be a parent."""
    rows = []
    for person in range(size):
        parents = [
            rng.choice([-1, *range(sex, person, 2)]) if loops or person > 1 else -1
            for sex in (0, 1)
        ]
        parents = parents if loops or person < 2 else [0, 1]
        copies = sum(
            rng.random() < (0.137 if parent < 0 else rows[parent][3] / 2) for parent in parents
        )
        level, age = rng.random(), rng.uniform(55, 95)
        onset = (
            X[copies] - np.log(-np.log(level / A[copies])) / K[copies]
            if level < A[copies]
            else np.inf
        )
        rows.append((person, *parents, copies, int(onset < age), min(age, onset)))
    return pd.DataFrame(rows, columns=["person", "father", "mother", "copies", "affected", "age"])


def as_cells(family, prefix="p"):
    names = (prefix + family[["person", "father", "mother"]].astype(str)).replace(f"{prefix}-1", "")
    return names.join(family[["affected", "age"]].astype(str))


@given(st.integers(0, 10**6), st.integers(1, 7), st.sampled_from([0, 0.2]))
def test_inference_equals_enumeration(seed, size, other_causes):
    rng = np.random.default_rng(seed)
    family = simulate_family(rng, size)
    typed, hurt, ageless = rng.random((3, size)) < 0.25
    cells = as_cells(family).assign(
        apoe=np.where(typed, np.array(["33", "34", "44"])[family["copies"]], ""),
        tbi=np.where(hurt, "moderate", ""),
    )
    cells.loc[ageless, "age"] = ""
    states, weight = np.array(list(product(range(3), repeat=size))), 1.0
    for person, father, mother, copies, affected, age in family.itertuples(index=False):
        h, age = 2.3 if hurt[person] else 1, 95 if ageless[person] else age
        risk = A * np.exp(-np.exp(-K * (age - X)))
        record = (
            h * risk * K * np.exp(-K * (age - X)) * (1 - risk) ** (h - 1)
            if affected
            else (1 - risk) ** h
        )
        if ageless[person]:
            record = 1 - (1 - risk) ** h if affected else np.ones(3)
        if person:
            record = (1 - other_causes) * record + other_causes * PRIOR @ record
        f, m = (0.137 if parent < 0 else states[:, parent] / 2 for parent in (father, mother))
        own = states[:, person]
        weight = (
            weight
            * np.choose(own, [(1 - f) * (1 - m), f * (1 - m) + m * (1 - f), f * m])
            * record[own]
        )
        weight = weight * ((own == copies) | ~typed[person])
    expected = [np.bincount(column, weight) / weight.sum() for column in states.T]
    found = Exact(parsed(cells), changed(SETTINGS, other_causes=other_causes)).genotypes(0)
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_validation_is_calibrated_on_simulated_families_and_blind_to_own_status(rng):
    families = pd.concat(
        [as_cells(simulate_family(rng, 5, loops=False), f"f{n}_") for n in range(1200)],
        ignore_index=True,
    )
    tables = validate(parsed(families), CERTAIN)
    groups = tables["calibration"]
    assert (abs(groups["observed"] - groups["expected"]) < 3 * np.sqrt(groups["expected"])).all()
    assert tables["validation"].set_index("risk").at["risk_by_85", "auc"] > 0.53
    shuffles = (
        families[["affected", "age"]].sample(frac=1, random_state=rng, ignore_index=True)
        for _ in range(4)
    )
    noise = pd.concat(
        validate(parsed(families.assign(**each)), CERTAIN)["validation"] for each in shuffles
    )
    assert noise.query("risk == 'risk_by_85'")["auc"].mean() == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_unrelated_people_with_known_apoe_validate(mode):
    cells = cells_of(
        "person affected age apoe\na 1 70 e4/e4\nb 1 75 e3/e4\nc 0 70 e3/e3\nd 0 75 e2/e3"
    )
    tables = validate(parsed(cells), changed(SETTINGS, mode=mode))
    assert tables["validation_people"]["risk_at_own_age"][0] == pytest.approx(
        0.9377 * np.exp(-np.exp(-0.137 * 5.91))
    )
    assert (tables["validation"]["auc"] == 1).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pgm NA", "pgf NA", "line 3: person: 'pgf' is listed twice"),
        ("dad pgf", "dad uncle", "line 6: father: 'uncle' has no row"),
        ("pgf NA NA", "pgf subject NA", "their own ancestor"),
        ("mum mgf mgm", "mum mgf pgf", "'pgf' is a father too"),
        ("1 82", "2 82", "line 2: affected: '2' is not one of 1 .yes., 0"),
        ("1 82", "1 121", "'121' is not an age"),
        ("1 82", "1 old", "'old' is not an age"),
        ("82 NA", "82 e5/e3", "not a genotype"),
        (
            "apoe\npgf NA NA 1 82 NA",
            "diet\npgf NA NA 1 82 vegan",
            "'vegan' is not one of mediterranean, other",
        ),
        (
            "85 NA\nsubject dad mum 0 45 NA",
            "85 e3/e3\nsubject dad mum 0 45 e4/e4",
            "'mum', 'subject' cannot be inherited",
        ),
        ("mother ", "mum ", "no column 'mother'"),
        ("subject", "me dad mum 0 40 NA\nyou", "Name one of"),
    ],
)
@pytest.mark.parametrize("mode", ["default", "paper"])
def test_bad_pedigrees_are_refused_with_the_place(tmp_path, old, new, message, mode):
    (tmp_path / "family.txt").write_text(EXAMPLE.replace(old, new))
    with pytest.raises(InputError, match=rf"family\.txt.*{message}"):
        assess(read_pedigree(tmp_path / "family.txt"), changed(SETTINGS, mode=mode))


def test_pedigrees_past_the_limits_are_refused(rng, monkeypatch):
    tangled = parsed(as_cells(simulate_family(rng, 200)))
    with pytest.raises(InputError, match="too many marriages"):
        assess(tangled, changed(SETTINGS, subject="p0"))
    monkeypatch.setattr(pedigree_module, "MAX_FAMILY", 6)
    with pytest.raises(InputError, match="family of 7 people; the limit is 6"):
        parsed(cells_of(EXAMPLE))


def test_the_command_on_excel_and_the_target_on_text_agree(tmp_path):
    cells = cells_of(EXAMPLE, **FACTORS)
    cells.to_csv(tmp_path / "family.tsv", sep="\t", index=False)
    typed = (
        cells.replace("NA", None).astype({"age": int, "affected": int}).rename(columns=str.title)
    )
    typed.to_excel(tmp_path / "family.xlsx", index=False, startrow=2)
    said = snplearn("family-risk", "family.xlsx", "--out", "out", cwd=tmp_path)
    assert "by age 85 is 38%" in said
    assert "not a clinical test" in said
    config = {
        "family_risk": {"pedigree": "family.tsv", "subject": "subject", "validation": "family.tsv"}
    }
    run = Workflow(tmp_path, config).run("family_risk")
    for name in ("genotypes.tsv", "risk.tsv"):
        pd.testing.assert_frame_equal(
            read(tmp_path / "out" / name), run.table(f"family_risk/{name}")
        )
    assert run.table("family_risk/validation.tsv")["affected"][0] == 4
