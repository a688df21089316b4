"""Traits as users write them: in the config, in tables with a row per person or visit, and through a run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snplearn.core.errors import InputError
from snplearn.samples.sheet import SampleSheet
from snplearn.samples.typed_apoe import read_typed
from snplearn.simulate.design import Design
from snplearn.traits.covariates import read_covariates
from snplearn.traits.reading import read_trait
from snplearn.workflow import plan
from snplearn.workflow.config import parse_config
from support import Workflow, read, simulated_config

CLASSES = {"case": "AD", "control": ["CN", "MCI"]}
STATUS, VALUE = {"status": "dx", "case": "AD", "control": "CN"}, {"value": "tau"}
ONSET = {"time": "age", "event": "dx"} | CLASSES
PEOPLE = "IID,dx,tau,age,start\na,AD,210.5,71,60\nb,CN,-9,80,80\nc,MCI,95,,61\nd,,1e2,66,50\ne,CN,7,90,\n"
VISITS = """IID,day,dx,tau,age,sex,e4
a,2011-01-30,AD,,72,,1
a,2009-12-01,CN,200,70,F,1
a,2012-06-15,AD,,74,,1
a,2010-05-02,MCI,250,71,,1
b,2009-02-03,CN,100,80,M,0
b,2011-03-02,MCI,,82,,0
b,2012-04-01,,120,83,,0
c,2010-01-01,AD,300,65,F,2
d,2010-01-01,CN,,60,M,
"""


def reading(folder, text, trait, **phenotypes):
    (folder / "people.csv").write_text(text)
    own = parse_config(
        {"phenotypes": {"file": str(folder / "people.csv")} | phenotypes, "traits": {"mine": trait}}
    ).trait
    table, sheet = read_trait(SampleSheet(own.sheet), own)
    return table.join(read_covariates(sheet, own, sheet.ids).add_prefix("with_")).sort_index()


def test_everyone_without_the_trait_has_a_reason(tmp_path):
    values = reading(tmp_path, PEOPLE, VALUE)
    np.testing.assert_array_equal(values["value"], [210.5, np.nan, 95, 100, 7])
    assert values["reason"].dropna().to_dict() == {"b": "no value"}
    onset = reading(tmp_path, PEOPLE, ONSET | {"entry": "start"})
    assert onset.loc["a", ["time", "event", "entry"]].tolist() == [71, 1, 60]
    assert onset["reason"][1:].tolist() == [
        "no time at risk",
        "no time",
        "no status",
        "no time of entry",
    ]


@pytest.mark.parametrize(
    ("text", "trait", "message"),
    [
        (PEOPLE.replace("95", "<80"), VALUE, "line 4: '<80' in column 'tau' is not a number"),
        (PEOPLE.replace("66", "-66"), ONSET, "line 5: the time -66 in column 'age' is negative"),
        (
            PEOPLE.replace(",60", ",75"),
            ONSET | {"entry": "start"},
            "line 2: entry at 75.*after the exit at 71",
        ),
        (
            PEOPLE.replace("AD", "CN"),
            ONSET,
            r"traits.mine.case: .* no events. The values there are 'CN' \(3\)",
        ),
        (PEOPLE, ONSET | {"control": "normal"}, "traits.mine.control: no row"),
        ("IID,tau\na,5\nb,5.0\n", VALUE, "traits.mine.value: .* is '5' for everyone"),
        ("IID,tau\na,1\nb,2\nc,1\n", VALUE, "only the values '1', '2'. Give it as a `status`"),
        ("IID,tau\na,NA\n", VALUE, "has no numbers"),
        (PEOPLE, VALUE | {"covariates": "TAU"}, "'TAU' is the trait itself"),
        (PEOPLE, {"value": "ptau"}, "traits.mine.value: .* has no column 'ptau'"),
        (VISITS, VALUE, "line 3: the ID 'a' is on line 2 too.*phenotypes.visit.order"),
        (PEOPLE, {"time": "age"}, "traits.mine: `event` is required"),
        (PEOPLE, VALUE | {"entry": "start"}, "traits.mine: `entry` does not go with `value`"),
        (PEOPLE, STATUS | VALUE, "`value` does not go with `status`"),
        (PEOPLE, None, "traits.mine: it needs a `status`, a `value`, or a `time`"),
        (PEOPLE, ONSET | {"case": True}, "traits.mine.case: YAML reads yes"),
        (PEOPLE, VALUE | {"models": ["ensemble"]}, "traits.mine.models: an ensemble needs"),
        (PEOPLE, VALUE | {"scores": ["prs"]}, "traits.mine.scores: 'prs' is not one of"),
    ],
)
def test_faults_are_named(tmp_path, text, trait, message):
    with pytest.raises(InputError, match=message):
        reading(tmp_path, text, trait)


def test_a_status_cannot_stand_beside_traits(tmp_path):
    with pytest.raises(InputError, match=r"phenotypes\.status cannot stand beside `traits`"):
        reading(tmp_path, PEOPLE, VALUE, **STATUS)


def test_each_trait_has_its_own_settings_and_drops_what_has_no_meaning():
    traits = {
        "ad": STATUS,
        "onset": ONSET | {"covariates": "site", "models": "mlp", "studies": ["qq", "top_sweep"]},
    }
    config = parse_config(
        {
            "preset": "netsnp",
            "phenotypes": {"file": "x", "covariates": ["sex", "Age"]},
            "traits": traits,
        }
    )
    ad, onset = map(config.of_trait, traits)
    assert (ad.trait.covariates, onset.trait.covariates) == (["sex", "Age"], ["sex", "site"])
    assert (ad.mlp.select, ad.splits.balance, "fisher" in plan.rankers(ad)) == (
        "fisher",
        True,
        True,
    )
    assert (onset.mlp.select, onset.splits.balance, "fisher" in plan.rankers(onset)) == (
        "gwas",
        False,
        False,
    )
    assert (onset.models, onset.studies) == (["mlp"], ["top_sweep"])


@settings(max_examples=12)
@given(
    st.permutations(VISITS.splitlines()[1:]),
    st.sampled_from(["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%d %b %Y", "%Y%m%d"]),
)
def test_visits_in_any_order_and_form_of_date_give_the_same_traits(tmp_path_factory, rows, form):
    lines = [
        row.replace(day := row.split(",")[1], pd.Timestamp(day).strftime(form)) for row in rows
    ]
    text, folder = "\n".join([VISITS.splitlines()[0], *lines]), tmp_path_factory.getbasetemp()

    def table(trait, take="last"):
        return reading(
            folder, text, trait, visit={"order": "day", "take": take}, covariates=["age", "sex"]
        )

    assert table(VALUE)[["value", "with_age", "with_sex"]][:3].to_numpy().tolist() == [
        [250, 71, "F"],
        [120, 83, "M"],
        [300, 65, "F"],
    ]
    assert table(VALUE, "first")["value"][:3].tolist() == [200, 100, 300]
    np.testing.assert_array_equal(table(STATUS)["status"], [1, np.nan, 1, 0])  # b is no longer CN
    onset = table(ONSET | {"entry": "age"})
    assert onset[["entry", "time", "event"]][:2].to_numpy().tolist() == [[70, 72, 1], [80, 82, 0]]
    assert onset["reason"].dropna().to_dict() == dict.fromkeys("cd", "no time at risk")


def test_a_case_whose_first_such_visit_has_no_time_is_left_out(tmp_path):
    text = VISITS.replace("AD,,72", "AD,,").replace("AD,,74", "AD,,")
    onset = reading(tmp_path, text, ONSET, visit={"order": "day"})
    assert onset["reason"].dropna().to_dict() == {"a": "no time"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VISITS.replace("2012-06-15", "m24"), "line 4: 'm24' in column 'day' cannot order"),
        (
            VISITS.replace("2010-05-02", "2009-12-01"),
            "line 5: 'day' does not show which visit of 'a' is the last",
        ),
        (VISITS.replace("2009-02-03", ""), "which visit of 'b' is the last"),
        (
            "IID,day,tau\na,01/02/2020,1\na,02/01/2020,2\n",
            "could start with the day or with the month",
        ),
    ],
)
def test_visits_with_no_clear_order_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        reading(tmp_path, text, VALUE, visit={"order": "day"})


def test_an_apoe_column_holds_genotypes_or_counts_of_e4(tmp_path):
    def typed(*cells):
        (tmp_path / "apoe.csv").write_text(
            "IID,apoe\n" + "".join(f"p{n},{cell}\n" for n, cell in enumerate(cells))
        )
        own = parse_config(
            {"phenotypes": {"file": str(tmp_path / "apoe.csv")} | STATUS}
        ).trait.sheet
        return read_typed(SampleSheet(own), "apoe", "GRCh38").fillna("").tolist()

    assert typed(0, "1.0", 2, "NA") == ["0 e4", "1 e4", "2 e4", ""]
    assert typed(33, "e4/e3") == ["e3/e3", "e3/e4"]
    with pytest.raises(InputError, match="line 4: '34' in column 'apoe' is no count of e4"):
        typed(0, 1, 34)


def test_a_study_of_visits_runs_validates_and_forgets_a_trait_that_is_removed(tmp_path):
    design = Design(people=700, variants=300, cohorts=2, duplicates=0, siblings=0, e4_odds_ratio=8)
    config = simulated_config(design, tmp_path, models=["logistic"], scores=[], splits={"count": 1})
    people = read(tmp_path / "phenotypes.tsv").assign(
        APOE4=read(tmp_path / "truth_people.tsv")["e4"]
    )
    first = people.assign(
        day=1, diagnosis="CN", age=people["age"] - 9, tau=people["tau"].where(people.index % 5 > 0)
    )
    visits = pd.concat([people.assign(day=2, tau=np.nan), first])
    visits[visits.index < 500].to_csv(tmp_path / "visits.csv", index=False)
    first[500:].drop(columns=["day", "diagnosis"]).to_csv(tmp_path / "new.csv", index=False)
    config["phenotypes"] = {
        "file": "visits.csv",
        "visit": {"order": "day"},
        "apoe": "APOE4",
        "covariates": "age",
    }
    config["traits"] = {
        "tau": VALUE,
        "onset": {"time": "age", "entry": "age", "event": "diagnosis"} | CLASSES,
    }
    config["predict"] = {"genotypes": config["genotypes"], "phenotypes": "new.csv"}
    study = Workflow(tmp_path, config).run("predict", "qc")
    tau, onset = map(study.of_trait, config["traits"])
    assert [each.table("qc/samples.tsv")["kept"].sum() for each in (study, tau, onset)] == [
        500,
        400,
        500,
    ]
    assert study.table("qc/samples.tsv")["e4"][:500].tolist() == people["APOE4"][:500].tolist()
    assert not study.table("qc/apoe.tsv")["disagree"].any()
    assert onset.table("hits.tsv").query("locus == 'APOE'")["hazard_ratio_low"].min() > 1
    assert tau.table("new_samples/metrics.tsv")["r2_adjusted_low"].item() > 0
    assert tau.table("new_samples/hits.tsv")["outcome"][0] == "replicated"
    assert set(onset.table("new_samples/samples.tsv")["reason"]) == {"the table lacks the trait"}

    config["traits"]["tau"] = VALUE | {"covariates": "sex"}
    assert not study.pending("qc") - {"make_design", "qc"}
    del config["traits"]["onset"]
    study.run("qc")
    assert [path.name for path in study.results.glob("**/by_trait/*")] == ["tau", "tau"]
