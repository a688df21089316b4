"""Each imputation tool's and caller's conventions, and the oddities of sharded releases."""

import numpy as np
import pandas as pd
import pytest

from snplearn.core.errors import InputError
from snplearn.genotypes.compress import compress
from snplearn.genotypes.imputation import passes_filter
from snplearn.genotypes.sites import standard_chromosome
from snplearn.genotypes.store import Store
from snplearn.genotypes.survey import list_samples
from snplearn.samples.matching import match_samples
from snplearn.samples.settings import SampleLists, SheetSettings
from snplearn.samples.sheet import SampleSheet
from snplearn.workflow.size import size_of
from support import program, public_data
from test_import import from_text, imported, vcf_text

NAN = np.nan


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("C GT:DS 0/1 1/1:. 0/0:0.25", [[1, 2, 0.25]]),
        ("C GT:DS |1:0.75 /0:0.125 ./.:0.5", [[1.5, 0.25, 0.5]]),
        ("C GT:DS 1:1.75 0:0.25 0/1:1", [[1.75, 0.25, 1]]),
        ("C HDS 0.25,0.5 0.75 0.125,.", [[0.75, 1.5, 0.25]]),
        ("C DS:HDS 0.75:0.75 0.75:0.25,0.5 .:.", [[1.5, 0.75, NAN]]),
        ("C DS:GP 0.75:0.25,0.75 0.5:0.5,0.5,0 .:0,0,1", [[1.5, 0.5, 2]]),
        ("C GP 0.25,0.5,0.25 0.25,0.75 0,0,0", [[1, 1.5, NAN]]),
        ("C GP 0.25,0.75,. 90,0,90 .,.,.", [[1.5, 1, NAN]]),
        ("C,G GP 0,0,0,0,1,0 0,0.25,0.75 0,0.5,0,0,0,0.5", [[1, 0.5, 0.5], [1, 1.5, 1]]),
        ("C GT:DP:GQ 0/0:0:0 0/1:0:0 0/0:1:3", [[NAN, 1, 0]]),
        ("C GT:AD:DP:GQ 0/0:0,0:.:0 0/0:0,0:.:40 0:0,0:0:0", [[NAN, 0, NAN]]),
        ("C GT:DP:DS 0/0:0:0.125 0/0:0 0/0:0:.", [[0.125, NAN, NAN]]),
    ],
)
def test_every_form_of_dosage(tmp_path, row, expected):
    store = from_text(vcf_text(f"1 A {row}"), tmp_path, prefer_dosages=True)
    np.testing.assert_allclose(store.genotypes().dosages(), expected, atol=1e-4)


@pytest.mark.parametrize(
    "field", ["DS 2.5", "DS 1,1", "HDS 1.5,0", "HDS 0,0,0", "GP 1,1,1", "GP 1", "GP x"]
)
def test_a_dosage_out_of_range_is_refused(tmp_path, field):
    with pytest.raises(InputError, match="line 7, has a DS, HDS or GP for sample 'a'"):
        from_text(vcf_text(f"1 A C {field}", samples="a"), tmp_path)


def test_with_ds_alone_the_dosages_show_who_is_haploid(tmp_path, rng):
    calls = np.c_[2 * rng.integers(2, size=(200, 2)), rng.integers(3, size=200)]
    rows = [f"{5_000_000 + n} A C DS {a / 2} {b} {c}" for n, (a, b, c) in enumerate(calls)]
    text = vcf_text("70000 A C DS 1 1 2", *rows).replace("\nchr1\t", "\nchrX\t")
    np.testing.assert_array_equal(
        from_text(text, tmp_path).genotypes().dosages(), [[1, 1, 2], *calls]
    )


@pytest.mark.parametrize("key", ["HDS", "GP"])
def test_each_of_minimac4_s_fields_gives_its_ds(tmp_path, key):
    path = public_data("vcf_callers/minimac4.dose.vcf.gz")
    program("bcftools", "annotate", "-x", f"^FORMAT/{key}", path, "-o", tmp_path / "one.vcf")
    expected, store = (
        imported(path, tmp_path / "ds", prefer_dosages=True),
        imported(tmp_path / "one.vcf", tmp_path),
    )
    np.testing.assert_allclose(
        store.genotypes().dosages(), expected.genotypes().dosages(), atol=3e-3
    )
    assert (~store.variants["imputed"]).sum() == 604


@pytest.mark.parametrize(
    ("tool", "sites", "r2", "imputed"),
    [
        (
            "Minimac3",
            "PASS R2=0.5|PASS;GENOTYPED R2=1;ER2=0.1|GENOTYPED_ONLY AF=0.1",
            [0.5, 1, NAN],
            [1, 0, 0],
        ),
        (
            "Minimac4",
            ". IMPUTED;R2=0.5|. ER2=0.1;R2=1;TYPED;IMPUTED|. TYPED_ONLY",
            [0.5, 1, NAN],
            [1, 0, 0],
        ),
        ("Beagle", "PASS AR2=0.1;DR2=0.5;IMP|PASS AR2=1;DR2=1", [0.5, 1], [1, 0]),
        ("IMPUTE5", ". IMP;INFO=0.5|. INFO=1|. IMP;INFO=-1", [0.5, 1, NAN], [1, 0, 1]),
        ("PBWT", "PASS INFO=0.5|PASS TYPED;INFO=1", [0.5, 1], [1, 0]),
        ("GLIMPSE", ". RAF=0.1;INFO=0.5", [0.5], [1]),
        ("QUILT", "PASS EAF=0.1;INFO_SCORE=0.5|PASS INFO_SCORE=-0.02", [0.5, 0], [1, 1]),
    ],
)
def test_quality_and_typed_sites(tmp_path, tool, sites, r2, imputed):
    marks = [site.replace(" ", "\t") for site in sites.split("|")]
    lines = [f"1\t{pos}\t.\tA\tC\t.\t{mark}\tGT\t0/1\n" for pos, mark in enumerate(marks, 1)]
    variants = from_text(vcf_text(samples="a") + "".join(lines), tmp_path).variants
    np.testing.assert_array_equal(variants["r2"], r2)
    assert variants["imputed"].tolist() == imputed
    assert passes_filter(variants["filter"]).all()
    assert not passes_filter(pd.Series(["GENOTYPED;LowQual"])).any()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("01", "1"),
        ("chr09", "9"),
        ("NC_000019.10", "19"),
        ("NC_000023.10", "X"),
        ("NC_012920.1", "MT"),
        ("CM000681.2", "19"),
        ("0", "0"),
        ("NT_187361.1", "NT_187361.1"),
    ],
)
def test_names_of_chromosomes(name, expected):
    assert standard_chromosome(name, "GRCh38") == expected


@pytest.mark.parametrize(("build", "length"), [("T2T-CHM13", 248387328), ("hg18", 247249719)])
def test_other_known_builds_are_refused(tmp_path, build, length):
    with pytest.raises(InputError, match=f"lengths of {build}, but build is GRCh38"):
        from_text(
            vcf_text("1 A C GT 0/0 0/1 1/1").replace("ID=chr1", f"ID=chr1,length={length}"),
            tmp_path,
        )


def shards(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.vcf").write_text(text)
        compress(
            folder / f"{name}.vcf", folder / f"{name}.pgen", build="GRCh38", is_one_of_several=True
        )
    return list_samples([folder / f"{name}.vcf" for name in texts], "GRCh38"), Store(
        [folder / f"{name}.pgen" for name in texts]
    )


def test_harmless_shards_change_nothing(tmp_path):
    listed, store = shards(
        tmp_path,
        y=vcf_text("9 A C GT 1 0", samples="c a").replace("\nchr1\t", "\nchrY\t"),
        empty=vcf_text(samples="a"),
        nobody=vcf_text(samples="").replace("\tFORMAT\t", ""),
        symbolic=vcf_text("5 A <DEL> GT 0/0 0/0 0/1"),
        one=vcf_text("1 A C GT 0/0 0/1 1/1"),
    )
    assert listed["absent_from"].isna().all()
    assert store.genotypes(["a", "b", "c"]).calls().tolist() == [[0, -9, 2], [0, 1, 2]]
    assert len(store.skipped()) == 1
    with pytest.raises(InputError, match="None of the genotype files"):
        Store([tmp_path / "empty.pgen", tmp_path / "symbolic.pgen"])


def test_a_sample_absent_from_autosomes_is_named_if_studied(tmp_path):
    listed, store = shards(
        tmp_path,
        one=vcf_text("1 A C GT 0/0 0/1 1/1"),
        two=vcf_text("2 A C GT 0/0 0/1", samples="a c"),
    )
    (tmp_path / "people").write_text("IID,x\na,1\nb,1\nc,1\n")
    (tmp_path / "keep").write_text("a\nc\n")
    sheet = SampleSheet(SheetSettings(file=str(tmp_path / "people")))
    assert (
        match_samples(listed, sheet, SampleLists(keep=str(tmp_path / "keep")))["reason"].count()
        == 1
    )
    with pytest.raises(InputError, match=r"two\.vcf lacks 1 samples.* 'b'"):
        match_samples(listed, sheet)
    with pytest.raises(InputError, match=r"two\.pgen lacks 1 samples"):
        store.require_autosomes_of(listed["sample"])


@pytest.mark.parametrize("form", ["zst", "external index", "with a bim"])
def test_other_forms_of_a_pgen(tmp_path, form):
    (tmp_path / "in.vcf").write_text(vcf_text("1 A C GT 0/0 0/1 1/1", "2 A C GT 1/1 ./. 0/0"))
    make = {"zst": ["--make-pgen", "vzs"], "with a bim": ["--make-bpgen"]}.get(
        form, ["--make-pgen"]
    )
    program("plink2", "--vcf", tmp_path / "in.vcf", *make, "--out", tmp_path / "in")
    path = tmp_path / "in.pgen"
    if form == "external index":
        data = path.read_bytes()
        start = int.from_bytes(data[12:20], "little")
        path.write_bytes(b"l\x1b\x20" + data[start:])
        (tmp_path / "in.pgen.pgi").write_bytes(
            b"l\x1b\x30" + data[3:12] + (3).to_bytes(8, "little") + data[20:start]
        )
    assert imported(path, tmp_path).genotypes().calls().tolist() == [[0, 1, 2], [2, -9, 0]]
    assert size_of(path) == (3, 2)
    if form == "zst":
        (packed := tmp_path / "in.pvar.zst").write_bytes(packed.read_bytes()[:-9])
        with pytest.raises(InputError, match=r"pvar\.zst is truncated"):
            imported(path, tmp_path)


def test_a_bim_position_past_the_limit_is_refused(tmp_path):
    for suffix, content in {
        "bed": b"l\x1b\x01\x00",
        "bim": b"1 v 0 2147483647 A C\n",
        "fam": b"f a 0 0 0 -9\n",
    }.items():
        (tmp_path / f"in.{suffix}").write_bytes(content)
    with pytest.raises(InputError, match=r"in\.bim: variant 1 is at position 2,147,483,647"):
        imported(tmp_path / "in.bed", tmp_path)
