"""Phenotype tables as people really save them."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snplearn.core.cells import unlisted_codes
from snplearn.core.errors import InputError
from snplearn.core.sheets import read_sheet
from snplearn.core.tables import read_table, write_table
from snplearn.samples.id_lists import read_ids
from snplearn.samples.matching import match_samples
from snplearn.samples.settings import SampleLists
from snplearn.samples.sheet import SampleSheet
from snplearn.traits import participants
from snplearn.traits.covariates import design_matrix, read_covariates
from snplearn.traits.reading import read_trait
from snplearn.workflow.config import parse_config

CLEAN = "IID\tdx\tsite\tage\n007\tAD\tx\t71.5\nNA\tCN\ty\t80\n1e5\tAD\ty\tNA\nA_B_1\tCN\tx\t66\n"
SAMPLES = pd.DataFrame({"sample": ["1e5", "007", "NA", "A_B_1"], "sex": ["1", "2", "0", "2"]})
SETTINGS = {"id": "IID", "status": "dx", "case": ["AD"], "control": ["CN"], "cohort": ["site"]}


def load(folder, text, **settings):
    (folder / "people.txt").write_bytes(text.encode() if isinstance(text, str) else text)
    given = SETTINGS | {"file": str(folder / "people.txt"), "covariates": ["age"]} | settings
    return parse_config({"phenotypes": given}).trait


def with_trait(genotyped, settings, lists=None):
    sheet = SampleSheet(settings.sheet, genotyped["sample"])
    return participants.with_trait(
        match_samples(genotyped, sheet, lists), read_trait(sheet, settings).table
    )


def everything(settings):
    return with_trait(SAMPLES, settings), read_covariates(
        SampleSheet(settings.sheet), settings, SAMPLES["sample"]
    )


def quoted(text):
    return "\n".join('"' + '","'.join(line.split("\t")) + '"' for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ", "),
        CLEAN.replace("\t", ";"),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\t\t\n\t\t\t\n\n"),
        CLEAN.replace("IID\tdx", "#iid\t DX ").replace("AD", "ad"),
        CLEAN.replace("y\tNA", "y\t").replace("\tx\t66", "\tx \t66.0"),
        CLEAN.replace("y\tNA", "y\t-9"),
        "\ufeff" + CLEAN,
        "Study export, 2026\n\n" + CLEAN,
        quoted(CLEAN),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("Étude de Nîmes\n" + CLEAN).encode("cp1252"),
        gzip.compress(
            ("# Study, with IID\n" * 300 + "\n##\tphv1\tphv2\tphv3\n" + CLEAN).encode(), mtime=0
        ),
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace(".", ","),
        CLEAN.replace("\t", " ").replace(" ", "\t", 3),
        CLEAN.replace("\tCN\tx\t", " CN x "),
        CLEAN.replace("\t", ",").replace("\n", ",\n").replace("age,", "age"),
        *(CLEAN.replace("y\tNA", f"y\t{mark}") for mark in (".", ".a", ".Z", "#NULL!")),
        "sep=;\n" + CLEAN.replace("\t", ";"),
        # R's write.table and write.csv, with row names
        "\n".join(
            f'"{n}" ' * (n > 0) + row.replace(",", " ")
            for n, row in enumerate(quoted(CLEAN).split("\n"))
        ),
        "\n".join(f'"{n or ""}",{row}' for n, row in enumerate(quoted(CLEAN).split("\n"))),
    ],
)
def test_ways_of_saving_give_the_same_people(tmp_path, text):
    people, covariates = everything(load(tmp_path, text))
    assert people["sample"].tolist() == ["1e5", "007", "NA", "A_B_1"]
    assert people["status"].tolist() == [1, 1, 0, 0]
    assert people["cohort"].tolist() == ["y", "x", "y", "x"]
    assert people["sex"].fillna("").tolist() == ["male", "female", "", "female"]
    np.testing.assert_array_equal(covariates["age"], [np.nan, 71.5, 80, 66])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("dx", "diagnosis"), "no column 'dx'.*'IID', 'diagnosis', 'site'"),
        (CLEAN.replace("IID", "person"), "phenotypes.id.*'person', 'dx'"),
        (CLEAN + "007\tAD\tx\t1\n", "line 6: the ID '007' is on line 2"),
        (CLEAN + "z\tAD\n", "line 6, has 2 cells"),
        (CLEAN.replace("71.5", "7,150"), "line 2: '7,150' in column 'age' is not a number"),
        (CLEAN.replace("80", "80,5"), "line 3: '80,5' in column 'age' is not a number"),
        (CLEAN.replace("80", "999"), "line 3: column 'age' holds '999'.*phenotypes.missing"),
        (CLEAN.replace("80", "-4"), "line 3: column 'age' holds '-4'.*phenotypes.missing"),
        (gzip.compress(CLEAN.encode())[:-9], "truncated"),
        (CLEAN.replace("80", "old"), "line 3: 'old'"),
        (CLEAN.replace("AD", "2"), r"phenotypes.case.*'2' \(2\)"),
        ("IID\tdx\tsite\n1e5_1e5\tAD\tx\n", "No ID.*'1e5_1e5'.*'1e5'"),
        (CLEAN.replace("NA\tCN", "q\tCN").replace("A_B", "r"), "2 cases and 0 controls"),
        ("", "no column 'IID'"),
        (CLEAN.replace("007", "7"), "line 2: the ID '7' is not genotyped, but '007' is"),
        (CLEAN.replace("x\t71", '"x\t71').replace("y\tNA", 'y"\tNA'), "quote that opens on line 2"),
        (CLEAN.encode() + b"\x81\x8d", "not text in UTF-8"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        everything(load(tmp_path, text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("site", ["é", "Köln", "São Paulo", "Århus", "Orléans \u2013 2 €", "µ±"])
@pytest.mark.parametrize("rows", [0, 20_000])
def test_accents_survive_wherever_they_first_stand(tmp_path, encoding, site, rows):
    (path := tmp_path / "people.csv").write_bytes(
        ("IID,site\n" + "a,x\n" * rows + f"b,{site}\n").encode(encoding)
    )
    assert read_sheet(path, "IID", "id").column("site", "site").iloc[-1] == site


@given(
    st.lists(st.lists(st.text('a1 ",;é', max_size=3), min_size=3, max_size=3), min_size=1),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_column_comes_back_as_written(tmp_path_factory, rows, separator, quoting):
    with open(path := tmp_path_factory.getbasetemp() / "any.csv", "w", newline="") as file:
        numbered = ([f"p{number}", *row] for number, row in enumerate(rows))
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(
            [["IID", *"abc"], *numbered]
        )
    sheet = read_sheet(path, "IID", "id")
    for place, name in enumerate("abc"):
        assert sheet.column(name, name).to_dict() == {
            line: row[place].strip() for line, row in enumerate(rows, 2)
        }


def test_listed_codes_are_unknown_and_hidden_ages_are_counted(tmp_path, caplog):
    text = "IID,dx,site,age\n007,AD,-1,90+\nNA,CN,y,999.0\n1e5,999,y,>89\nA_B_1,AD,x,-1\n"
    people, covariates = everything(load(tmp_path, text, missing=[-1, 999]))
    np.testing.assert_array_equal(covariates["age"], [90, 90, np.nan, np.nan])
    assert (people["reason"][0], people["cohort"][1]) == ("no status", "unknown")
    assert "2 ages like '90+'" in caplog.text


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([-3, -1, 50, 70, 99, 888], [-3, -1, 888]),
        ([-4, 0, 1], [-4]),
        ([0, 12, 30, 88], [88]),
        ([-1, 0, 1, 2], []),
        ([-4, -3, -1, 0, 1, 5], []),
        ([-1, -0.3, 0.5, 2.2], []),
        ([60, 70, 88, 99], []),
        ([200, 888, 999, 1700], []),
    ],
)
def test_only_a_code_off_the_scale_is_refused(values, codes):
    assert unlisted_codes(pd.Series(values, dtype=float)) == codes


def test_a_vcf_s_joined_names_match_a_table_with_both_columns(tmp_path):
    text = "FID IID dx site\nf 1 AD x\ng 1 CN x\ng 2 CN x\n"
    genotyped = pd.DataFrame({"sample": ["g_1", "f_1", "g_2"], "sex": "NA", "family": "0"})
    (tmp_path / "remove").write_text("g 2\n")
    people = with_trait(
        genotyped, load(tmp_path, text), SampleLists(remove=str(tmp_path / "remove"))
    )
    assert people["status"][:2].tolist() == [0, 1]
    assert people["reason"].fillna("").tolist() == ["", "", "in samples.remove"]


def test_text_like_a_formula_is_marked_and_nothing_else(tmp_path):
    cells = ["=1+1", "@x", "-a", "+1+1", "-1", "-1e-5", "-", "a=b", "007"]
    write_table(pd.DataFrame({"=name": cells, "n": -1.5}), tmp_path / "t.tsv")
    marked = [f"'{cell}" for cell in cells[:4]] + cells[4:]
    assert (tmp_path / "t.tsv").read_text().splitlines() == [
        "'=name\tn",
        *(f"{cell}\t-1.5" for cell in marked),
    ]


def test_a_workbook_gives_the_same_people(tmp_path):
    rows = [
        ["IID", "dx", "site", "age"],
        ["007", 2, "x", 71.5],
        ["NA", 1, "y", 80],
        [None] * 4,
        ["1e5", 2.0, "y", None],
        ["A_B_1", 1, "x", 66],
    ]
    with pd.ExcelWriter(path := tmp_path / "people.xlsx") as book:
        pd.DataFrame([["Notes", "on the study"]]).to_excel(
            book, sheet_name="notes", header=False, index=False
        )
        pd.DataFrame(rows).to_excel(
            book, sheet_name="people", header=False, index=False, startrow=2, startcol=1
        )
    found = everything(load(tmp_path, "", file=str(path), case=["2"], control=["1"]))
    for table, expected in zip(found, everything(load(tmp_path, CLEAN)), strict=True):
        pd.testing.assert_frame_equal(table, expected)
    path.write_text(CLEAN)
    with pytest.raises(InputError, match="no Excel workbook"):
        everything(load(tmp_path, "", file=str(path)))


def test_everyone_left_out_has_a_reason(tmp_path):
    rows = {"a": "2", "b": "1.0", "c": "-9", "d": "", "e": "3", "f": "1", "g": "1", "z": "2"}
    text = "IID,dx,site\n" + "".join(f"{name},{status},x\n" for name, status in rows.items())
    (tmp_path / "remove.txt").write_text("family f\n")
    (tmp_path / "keep.txt").write_text("\n".join("abcdefh"))
    people = with_trait(
        pd.DataFrame({"sample": list("abcdefgh"), "sex": "NA", "family": "0"}),
        load(tmp_path, text, case=["2"], control=["1"]),
        SampleLists(keep=str(tmp_path / "keep.txt"), remove=str(tmp_path / "remove.txt")),
    )
    assert people["reason"].fillna("").tolist() == [
        *["", "", "no status", "no status", "status 3 is neither case nor control"],
        *["in samples.remove", "not in samples.keep", "no phenotypes", "no genotypes"],
    ]


def test_design_fills_missing_values_and_drops_redundant_columns(caplog):
    cohort = pd.Series(list("aabbaabb"))
    covariates = pd.DataFrame({"age": [1, 2, np.nan, 5, 4, 9, 3, 3], "kit": cohort, "one": 1.0})
    design, facts = design_matrix(covariates, cohort, pd.DataFrame(index=range(8)))
    assert design.shape == (8, 3)  # cohort, age and whether age is missing
    assert facts.adjusted_for == ["cohort", "age"]
    np.testing.assert_allclose(design.std(axis=0), 1)
    assert "'kit=b'" in caplog.text
    assert "'one'" in caplog.text


@given(st.lists(st.text("NA07 \t\"'=-@,<é", min_size=1), min_size=1))
def test_written_ids_come_back_unchanged(tmp_path_factory, samples):
    path = tmp_path_factory.getbasetemp() / "ids.tsv.gz"
    write_table(pd.DataFrame({"sample": samples, "kept": True}), path)
    assert read_table(path)["sample"].tolist() == samples


GENOTYPED = pd.DataFrame(
    {"sample": ["1", "2", "3", "a b", "x#1"], "family": ["9", "1", "1", "f", "0"]}
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2\n3\n", "2,3"),
        ("# made in May\r\n2 # twin of 1\r\n3\trechecked\r\n", "2,3"),
        ("2, 3, 1\nx#1\n", "2,3,1,x#1"),
        ('"a b"\n77\n', "a b,77"),
        ("1 2\n1 3 # siblings\n1 77\n", "2,3,77"),
        ("1 2 0 0 1 -9\n9 1 0 0 2 -9\n", "2,1"),
        ("#IID\tSID\n2\t1\n3\t1\n", "2,3"),
        ("#FID\tIID\tSID\n3\t2\t1\n", "2"),
        ("note,iid\nlate,2\n", "2"),
        ("#IID\n", ""),
    ],
)
def test_lists_of_ids_are_read_as_meant(tmp_path, text, expected):
    (tmp_path / "ids").write_text(text)
    assert read_ids(tmp_path / "ids", GENOTYPED) == set(filter(None, expected.split(",")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2 twin of 3\n", "line 2: it is not clear"),
        ("2 3\n", "line 1: it is not clear"),
        ("S1\n", "No ID in"),
    ],
)
def test_an_ambiguous_list_of_ids_is_refused(tmp_path, text, message):
    (tmp_path / "ids").write_text(text)
    with pytest.raises(InputError, match=message):
        read_ids(tmp_path / "ids", GENOTYPED)
