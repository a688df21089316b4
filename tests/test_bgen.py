"""BGEN files give the dosages that the bgen library and plink2 read."""

import shutil
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from bgen import BgenReader, BgenWriter
from hypothesis import given
from hypothesis import strategies as st

from snplearn.core.errors import InputError
from snplearn.genotypes.formats.dosage_pgen import encode, write_records
from snplearn.genotypes.formats.pgen import PgenFile, PgenWriter
from snplearn.genotypes.store import Store
from snplearn.workflow.size import size_of
from support import Workflow, program, public_data, random_calls
from test_import import imported


def write_bgen(path, calls, samples=None, alleles="AC"):
    with BgenWriter(path, calls.shape[1], samples) as file:
        for pos, row in enumerate(calls, 1):
            file.add_variant("", f"rs{pos}", "01", pos, list(alleles), np.eye(3)[row])
    return path


@given(
    st.sampled_from([None, "zlib", "zstd"]),
    st.sampled_from([1, 3, 8, 8, 10, 16, 16, 23]),
    st.sampled_from([2, 2, 3, 4]),
    st.booleans(),
    st.sampled_from([[2], [2], [1], [1, 2]]),
    st.sampled_from(["first", "last"]),
    st.integers(1, 70),
)
def test_every_layout_agrees_with_the_library(
    compression, bits, count, phased, ploidies, ref, people
):
    rng, alleles = np.random.default_rng(people), list("ACGT"[:count])
    ploidy = rng.choice(ploidies, people).astype(np.uint8)
    pairs = [(a, b) for b in range(count) for a in range(b + 1)]
    copies = {
        1: 2 * np.eye(count),
        2: np.vstack([np.eye(count)] * 2) if phased else np.eye(count)[pairs].sum(axis=1),
    }
    chances = np.full((people, len(copies[ploidy.max()])), np.nan)
    for row, own in zip(chances[:-1] if people > 1 else chances, ploidy, strict=False):
        parts = own if phased else 1
        row[: len(copies[own])] = rng.dirichlet(np.ones(len(copies[own]) // parts), parts).ravel()
    with TemporaryDirectory() as name:
        with BgenWriter(
            path := Path(name) / "in.bgen", people, list(map(str, range(people))), compression
        ) as file:
            file.add_variant("v", "rs1", "1", 5, alleles, chances, ploidy, phased, bits)
        with BgenReader(path) as file:
            read = next(file).probabilities
        expected = np.array(
            [row[: len(copies[own])] @ copies[own] for row, own in zip(read, ploidy, strict=True)]
        ).T
        store, alts = (
            imported(path, Path(name), bgen_ref=ref),
            slice(1, None) if ref == "first" else slice(-1),
        )
        np.testing.assert_allclose(store.genotypes().dosages(), expected[alts], atol=1e-4)
        assert store.variants["alt"].tolist() == alleles[alts]


@pytest.mark.parametrize("name", ["example_3chr", "example_3chr_zstd"])
def test_regenie_s_example_gives_its_bed(tmp_path, name):
    data = public_data("bgen")
    shutil.copy(data / f"{name}.bgen", tmp_path / "in.bgen")
    shutil.copy(data / "example_3chr.sample", tmp_path / "in_s500.sample")
    store, bed = (
        imported(tmp_path / "in.bgen", tmp_path, bgen_ref="last"),
        imported(data / "example_3chr.bed", tmp_path / "bed"),
    )
    assert store.variants.equals(bed.variants)
    assert store.samples.equals(bed.samples)
    np.testing.assert_array_equal(store.genotypes().calls(), bed.genotypes().calls())
    assert size_of(tmp_path / "in.bgen") == (500, 500)


@pytest.mark.parametrize("ref", ["first", "last"])
def test_an_unstated_ref_is_the_commoner_allele_and_is_announced(tmp_path, rng, caplog, ref):
    calls = random_calls(rng, 60, 40, (0.05, 0.6))
    written = (calls, "AC") if ref == "first" else (2 - calls, "CA")
    store = imported(
        write_bgen(tmp_path / "in.bgen", written[0], list(map(str, range(40))), written[1]),
        tmp_path,
    )
    assert store.variants["variant"][0] == "1:1:A:C"
    assert store.genotypes().exact().tolist() == calls.tolist()
    assert not store.genotypes().reader.has_dosages
    assert f"which allele is REF. The {ref} is taken" in caplog.text


@pytest.mark.parametrize(
    ("names", "sample_file", "message"),
    [
        (None, None, "names no samples"),
        (None, "ID_1 ID_2\n0 0\nf a\n", "lists 1 samples, but .* holds 2"),
        (None, "ID_1 ID_2\nf a\nf b\n", "must start with a line of column names"),
        (["a", "b"], "ID\n0\nb\na\n", "in another order"),
    ],
)
def test_samples_that_do_not_fit_are_refused(tmp_path, names, sample_file, message):
    if sample_file:
        (tmp_path / "in.sample").write_text(sample_file)
    with pytest.raises(InputError, match=message):
        imported(write_bgen(tmp_path / "in.bgen", np.array([[0, 1]]), names), tmp_path)


def test_a_damaged_file_is_read_or_refused_and_a_cut_one_refused(tmp_path, rng):
    path = write_bgen(tmp_path / "in.bgen", random_calls(rng, 3, 4), list("abcd"))
    whole = path.read_bytes()
    for end in range(0, len(whole), 3):
        path.write_bytes(whole[:end])
        with pytest.raises(InputError, match=r"in\.bgen"):
            imported(path, tmp_path)
        path.write_bytes(whole[:end] + b"\xff" + whole[end + 1 :])
        with suppress(InputError):
            assert imported(path, tmp_path).genotypes().calls().shape[1] == 4


@pytest.mark.parametrize(
    ("variants", "people"),
    [(40, 1), (40, 7), (40, 255), (40, 256), (40, 3001), (12, 70_000), (66_000, 9)],
)
def test_our_dosage_records_are_read_as_those_of_pgenlib(tmp_path, rng, variants, people):
    shape, shares = (variants, people), rng.choice([0, 0.002, 0.04, 0.12, 0.5, 1], (3, variants, 1))
    values = rng.integers(1, 3, shape) * (rng.random(shape) < shares[0])
    values = np.where(rng.random(shape) < shares[1], rng.uniform(0, 2, shape), values)
    values = np.where(rng.random(shape) < shares[2] / 4, -9, values).astype(np.float32)
    ours, theirs = tmp_path / "ours.pgen", tmp_path / "theirs.pgen"
    write_records(ours, people, variants, map(encode, np.array_split(values, 3)))
    PgenWriter(theirs, people, variants, dosages=True).append(values)
    for columns, as_dosages in product([np.arange(people), np.arange(0, people, 3)], [True, False]):
        found, expected = (
            PgenFile(path, people, variants, columns, as_dosages).read_exact(
                np.arange(variants)[::-1]
            )
            for path in (ours, theirs)
        )
        np.testing.assert_array_equal(found, expected)
    (tmp_path / "ours.psam").write_text("#IID\n" + "".join(f"p{each}\n" for each in range(people)))
    (tmp_path / "ours.pvar").write_text(
        "#CHROM\tPOS\tID\tREF\tALT\n" + "1\t1\t.\tA\tC\n" * variants
    )
    program("plink2", "--pfile", tmp_path / "ours", "--validate", "--out", tmp_path / "check")


@pytest.mark.parametrize(("variants", "spread"), [(41, 0), (41, 0.3), (2, 0)])
def test_jobs_can_share_an_import(tmp_path, rng, variants, spread):
    calls = random_calls(rng, variants, 90, (0.01, 0.5))
    with BgenWriter(path := tmp_path / "in.bgen", 90, [f"s{n}" for n in range(90)]) as file:
        for pos, row in enumerate(calls, 1):
            chances = (1 - spread) * np.eye(3)[row] + spread / 3
            file.add_variant("", f"rs{pos}", "1", pos, ["A", "C"], chances)
    config = {"genotypes": "in.bgen", "jobs": {"minutes": 0.001, "most": 3}}
    cut = Workflow(tmp_path, config).run("compress")
    assert (tmp_path / "logs/compress/in/3of3.log").exists()
    found, expected = Store([cut.results / "genotypes/in.pgen"]), imported(path, tmp_path)
    assert found.genotypes().reader.has_dosages == bool(spread)
    np.testing.assert_array_equal(found.genotypes().exact(), expected.genotypes().exact())
    program(
        "plink2", "--pfile", cut.results / "genotypes/in", "--validate", "--out", tmp_path / "x"
    )
