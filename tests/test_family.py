"""Family risk against the published numbers and against simulated families; and bad pedigrees."""

import io
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from families import NUCLEAR, SETTINGS, by_simulation, parsed, random_parents, simulate_families
from snplearn.core.errors import InputError
from snplearn.family import pedigree as pedigree_module
from snplearn.family.copies import exact_copies
from snplearn.family.inheritance import Inheritance
from snplearn.family.pedigree import read_pedigree
from snplearn.family.risk import assess
from snplearn.family.validation import validate
from snplearn.stats.roc import auc
from support import Workflow, changed, read, snplearn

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


def cells_of(text, **factors):
    cells = pd.read_csv(io.StringIO(text), sep=" ", dtype=str, keep_default_na=False)
    return cells.assign(
        **{
            name: np.where(cells["person"] == "subject", level, "")
            for name, level in factors.items()
        }
    )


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


def risk_of(text, age=85, settings=SETTINGS, **columns):
    return (
        100
        * assess(parsed(cells_of(text, **columns)), settings)
        .risk.set_index("age")
        .at[age, "with_factors"]
    )


def test_risks_agree_with_genin_and_others():
    for apoe, published in {"e4/e4": (51, 60), "e3/e4": (23, 30), "": (11, 14)}.items():
        found = [risk_of(ALONE + "50", apoe=apoe, sex=sex) for sex in ("M", "F", "")]
        np.testing.assert_allclose(found, [*published, np.mean(published)], atol=1)
    by_65 = [
        risk_of(ALONE + "50", 65, apoe=apoe, sex="F") for apoe in ("23", "33", "24", "34", "44")
    ]
    assert by_65 == sorted(set(by_65))
    assert by_65[-1] < 10
    assert risk_of(
        ALONE + "50", settings=changed(SETTINGS, e4_frequency=0.3, polygenic_sd=0.5)
    ) == pytest.approx(12.5, abs=0.05)
    low, high = -np.log1p(
        [
            [-risk_of(ALONE + "50", apoe=apoe, polygenic=score) / 100 for apoe in ("34", "33")]
            for score in ("-0.5", "0.5")
        ]
    )
    assert 1.25 < high[0] / low[0] < 1.35 < high[1] / low[1] < 1.45
    assert risk_of(
        ALONE + "50", settings=changed(SETTINGS, score_ratio=1), polygenic="3"
    ) == pytest.approx(12.5, abs=0.05)


def test_family_history_counts_beside_known_apoe():
    family = "person father mother affected age apoe\ndad 0 0 {} e3/e3\nsubject dad 0 0 60 e3/e3"
    well, unknown, ill = (risk_of(family.format(record)) for record in ("0 92", "NA NA", "1 72"))
    assert 1.1 * well < unknown < ill / 1.3


COUSINS = """person father mother affected age apoe polygenic sex
a 0 0 1 68 NA NA M
b 0 0 0 88 NA NA F
c a b 1 75 NA NA M
d a b 0 70 NA NA F
e c 0 1 66 NA NA M
f 0 d 1 79 NA NA F
g e f 0 65 NA NA M
subject e f 0 55 NA NA F"""
OTHERS = {
    "cousins' child": COUSINS,
    "typed cousins": COUSINS.replace("68 NA", "68 34").replace("65 NA", "65 34"),
    "siblings' child": COUSINS.replace("e c 0", "e a b").replace("f 0 d", "f a b"),
    "typed, with no loop": COUSINS.replace("f 0 d", "f 0 0")
    .replace("55 NA", "55 34")
    .replace("75 NA", "75 23"),
    "own score": COUSINS.replace("f 0 d", "f 0 0").replace("55 NA NA", "55 NA 2"),
    "everyone's scores": COUSINS.replace("f 0 d", "f 0 0").replace("NA NA", "NA 1.5"),
    "a parent's score": COUSINS.replace("f 0 d", "f 0 0").replace("66 NA NA", "66 NA -2"),
}


def gaps_to_simulation(rng, name, draws):
    """In the subject's risk, and in everyone's chances of each number of e4 copies."""
    cells = cells_of(OTHERS[name], diabetes="yes")
    result = assess(parsed(cells), SETTINGS)
    risk, copies = by_simulation(rng, cells, 7, SETTINGS.other_causes, draws)
    return result.headline.own - risk, result.genotypes[["p0", "p1", "p2"]].to_numpy() - copies


@pytest.mark.parametrize("name", ["cousins' child", "a parent's score"])
def test_inference_agrees_with_simulation(rng, name):
    risk, copies = gaps_to_simulation(rng, name, 500_000)
    assert abs(risk) < 0.005
    assert np.abs(copies).max() < 0.01


@given(st.integers(0, 10**6), st.integers(1, 7))
def test_copies_equal_enumeration(seed, size):
    rng = np.random.default_rng(seed)
    parents, evidence = random_parents(rng, size), rng.random((size, 3))
    states, weight = np.array(list(product(range(3), repeat=size))), 1.0
    for own, pair, likelihood in zip(states.T, parents, evidence, strict=True):
        f, m = (0.1 if parent < 0 else states[:, parent] / 2 for parent in pair)
        weight = (
            weight
            * np.choose(own, [(1 - f) * (1 - m), f * (1 - m) + m * (1 - f), f * m])
            * likelihood[own]
        )
    pedigree = parsed(simulate_families(rng, parents)[0].drop(columns="apoe"))
    expected = [np.bincount(column, weight) / weight.sum() for column in states.T]
    np.testing.assert_allclose(
        exact_copies(pedigree, np.array([0.81, 0.18, 0.01]), evidence), expected, atol=1e-9
    )


def risks_by_source(rng, count):
    """Of children in simulated families: risks by 85, who fell ill by then, and their affected relatives."""
    cells, onset = simulate_families(rng, NUCLEAR, count, other_causes=0.2)
    children, ill = np.arange(len(cells)) % 5 > 1, (cells["affected"] == "1").to_numpy()
    hidden = {
        "all": [],
        "history": ["apoe", "polygenic"],
        "apoe": ["affected", "polygenic"],
        "score": ["affected", "apoe"],
    }
    risks = {
        name: Inheritance(parsed(cells.drop(columns=columns)), SETTINGS).blind_risks(
            np.full(len(cells), 85.0)
        )[0][children]
        for name, columns in hidden.items()
    }
    return risks, onset[children] < 85, (ill.reshape(-1, 5).sum(axis=1).repeat(5) - ill)[children]


def test_relatives_risks_and_all_three_sources_in_simulated_families(rng):
    risks, is_ill, relatives = risks_by_source(rng, 1500)
    history = risks["history"]
    assert history.mean() == pytest.approx((0.11 + 0.14 + 0.11) / 3, abs=0.003)
    assert 1.5 < history[relatives >= 1].mean() / history.mean() < 2
    assert 2.2 < history[relatives >= 2].mean() / history.mean() < 4.8
    fifths = (
        pd.DataFrame({"risk": risks["all"], "ill": is_ill}).groupby(pd.qcut(risks["all"], 5)).mean()
    )
    np.testing.assert_allclose(fifths["ill"], fifths["risk"], atol=0.03)
    together, *alone = (auc(each, is_ill) for each in risks.values())
    assert together > max(alone) + 0.02


def test_another_disease_has_its_own_incidence_and_no_apoe(tmp_path):
    (table := tmp_path / "gout.csv").write_text("age,men,women\n40,1000,0\n60,2000,500\n")
    settings = changed(SETTINGS, incidence=str(table))
    assert risk_of(ALONE + "50", 70, settings, sex="M", apoe="44", diabetes="yes") == pytest.approx(
        -100 * np.expm1(-0.3), abs=0.05
    )
    table.write_text("age,men,women\n40,0.01,0.01\n")
    with pytest.raises(InputError, match="per 100,000"):
        risk_of(ALONE + "50", 70, settings)


def test_the_headline_does_not_jump_with_age():
    headlines = [
        assess(parsed(cells_of(ALONE + str(age))), SETTINGS).headline for age in range(70, 92)
    ]
    assert [each.age for each in headlines] == [max(85, age + 10) for age in range(70, 92)]
    assert np.abs(np.diff([each.own for each in headlines])).max() < 0.04


def test_an_affected_subject_gets_no_curve_and_early_onset_a_pointer():
    result = assess(parsed(cells_of(EXAMPLE.replace("0 45", "1 55"))), SETTINGS)
    assert result.risk["genetic"].isna().all()
    assert "counselling" in " ".join(result.sentences)


def test_validation_is_calibrated_on_simulated_families_and_blind_to_own_status(rng):
    families = simulate_families(rng, NUCLEAR, 600)[0].drop(columns=["apoe", "polygenic"])
    tables = validate(parsed(families), CERTAIN)
    groups = tables["calibration"]
    assert (abs(groups["observed"] - groups["expected"]) < 3 * np.sqrt(groups["expected"])).all()
    assert tables["validation"].set_index("risk").at["risk_by_85", "auc"] > 0.56
    shuffles = (
        families[["affected", "age"]].sample(frac=1, random_state=rng, ignore_index=True)
        for _ in range(3)
    )
    noise = pd.concat(
        validate(parsed(families.assign(**each)), CERTAIN)["validation"] for each in shuffles
    )
    assert noise.query("risk == 'risk_by_85'")["auc"].mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("mode", ["default", "paper"])
def test_unrelated_people_with_known_apoe_validate(mode):
    cells = cells_of(
        "person affected age apoe\na 1 70 e4/e4\nb 1 75 e3/e4\nc 0 70 e3/e3\nd 0 75 e2/e3"
    )
    tables = validate(parsed(cells), changed(SETTINGS, mode=mode))
    by_70 = (
        0.9377 * np.exp(-np.exp(-0.137 * 5.91))
        if mode == "paper"
        else risk_of(ALONE + "0", 70, apoe="44") / 100
    )
    assert tables["validation_people"]["risk_at_own_age"][0] == pytest.approx(by_70)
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
        ("apoe\npgf NA NA 1 82 NA", "sex\npgf NA NA 1 82 F", "'F' does not fit a father"),
        (
            "apoe\npgf NA NA 1 82 NA",
            "polygenic\npgf NA NA 1 82 95",
            "'95' is not a score in standard",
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
    tangled = parsed(simulate_families(rng, random_parents(rng, 200))[0])
    with pytest.raises(InputError, match="too many marriages"):
        assess(tangled, changed(SETTINGS, subject="f0_0"))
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
    assert re.search(r"by age 85 is [45]\d in 100, against 1[23] in 100", said)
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


def test_e2_must_be_inherited_too():
    with pytest.raises(InputError, match="'dad', 'subject' cannot be inherited"):
        risk_of(EXAMPLE.replace("64 NA", "64 22").replace("45 NA", "45 33"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lone_sign_outside_ascii_is_read_as_written(tmp_path, encoding):
    (tmp_path / "family.csv").write_text(
        "person,affected,age,polygenic\nme,0,50,\u22120.5\n", encoding
    )
    assert read_pedigree(tmp_path / "family.csv").people["polygenic"][0] == -0.5


def test_the_correction_for_a_score_stays_bounded_in_a_huge_family_with_extreme_records(rng):
    for _ in range(12):
        cells = simulate_families(rng, [(-1, -1)] * 2 + [(0, 1)] * 28)[0].drop(
            columns=["apoe", "polygenic"]
        )
        is_ill = rng.random(30) < 0.4
        ages = np.where(is_ill, rng.integers(40, 62, 30), rng.integers(85, 105, 30))
        cells = cells.assign(affected=(is_ill * 1).astype(str), age=ages.astype(str))
        without, scored = (
            Inheritance(parsed(each), SETTINGS).blind_risks(np.full(30, 85.0))[0]
            for each in (cells, cells.assign(polygenic=[""] * 29 + ["0"]))
        )
        np.testing.assert_allclose(scored, without, atol=0.12)
