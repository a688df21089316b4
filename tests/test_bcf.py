"""A BCF's binary records give what its text gives, and damage gives a clear error."""

import gzip
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snplearn.core.errors import InputError
from snplearn.genotypes.formats import vcf
from test_import import from_text, imported, vcf_files, vcf_text

MORE_KEYS = (
    '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">\n'
    '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">\n'
    '##INFO=<ID=R2,Number=1,Type=Float,Description="">\n#CHROM'
)
GATK = (
    vcf_text(
        "1 A C GT:AD:DP:GQ 0/0:0,0:0:0 0/0:0,0:.:. 0/0:0,0:.:30",
        "2 A C,G GT:DP:GQ 1/2:70000:5 0/0:300:99 0/1:0:50",
        "3 A C GT:DP:DS 0/0:0:0.1 0/0:0:. 1:4:1",
        f"4 A {','.join('C' * n for n in range(1, 71))} GT 70/1 69 ./.",
        "5 A . GT 0/0 0/0 0/0",
    )
    .replace("#CHROM", MORE_KEYS)
    .replace("PASS\t.", "PASS\tR2=0.25")
)


def as_bcf(text, folder):
    # pysam gives a symbolic allele an END.
    end = '##INFO=<ID=END,Number=1,Type=Integer,Description="">\n#CHROM'
    (folder / "text.vcf").write_text(text.replace("#CHROM", end))
    with (
        pysam.VariantFile(str(folder / "text.vcf")) as source,
        pysam.VariantFile(str(folder / "in.bcf"), "wb", header=source.header) as target,
    ):
        for record in source:
            target.write(record)
    return folder / "in.bcf"


def assert_same_as_text(text, folder, block=1 << 20, binary=True, **options):
    expected = from_text(text, folder, **options)
    variants, values = expected.variants, expected.genotypes().exact()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vcf, "block_size", lambda samples: block)
        if binary:
            patch.setattr(vcf, "_scan_file", None)
        found = imported(as_bcf(text, folder), folder, **options)
    pd.testing.assert_frame_equal(found.variants, variants)
    np.testing.assert_array_equal(found.genotypes().exact(), values)
    return values


@given(vcf_files(), st.sampled_from([{}, {"min_gq": 20}, {"min_dp": 200}]))
def test_binary_records_give_the_calls_of_the_text(text, options):
    with TemporaryDirectory() as name:
        assert_same_as_text(text, Path(name), **options)


def test_depths_of_every_width_and_many_alleles(tmp_path):
    calls = assert_same_as_text(GATK, tmp_path)
    assert calls[[0, 3, -1]].tolist() == [[-9, -9, 0], [0, -9, 2], [1, 0, -9]]
    assert_same_as_text(GATK, tmp_path, min_gq=10, min_dp=5)
    assert assert_same_as_text(GATK, tmp_path, binary=False, prefer_dosages=True)[3, 0] > 0


def test_records_that_straddle_blocks(tmp_path, rng):
    fields = rng.choice(["0/0", "0/1", "1/1", "./."], (8, 40_000))
    rows = [f"{pos} A C GT {' '.join(row)}" for pos, row in enumerate(fields, 1)]
    samples = " ".join(f"s{number}" for number in range(40_000))
    assert_same_as_text(vcf_text(*rows, samples=samples), tmp_path, block=1)


@pytest.mark.parametrize(("call", "fault"), [("0/1/1", "three or more"), ("0/2", "ALT does not")])
def test_a_fault_names_its_record_and_sample(tmp_path, call, fault):
    path = as_bcf(vcf_text("1 A C GT 0/0 0/1 1/1", f"2 A C GT 0/0 {call} 0/0"), tmp_path)
    with pytest.raises(InputError, match=f"record 2, has a GT for sample 'b'.*{fault}"):
        imported(path, tmp_path)


def test_damage_is_refused_or_read_but_never_a_crash(tmp_path, rng):
    path = as_bcf(GATK, tmp_path)
    whole = gzip.decompress(path.read_bytes())
    first = 9 + int.from_bytes(whole[5:9], "little")
    for place in rng.integers(first, first + 250, 60):
        path.write_bytes(whole[:place] + rng.bytes(1) + whole[place + 1 :])
        with suppress(InputError):
            assert imported(path, tmp_path).genotypes().calls().max() <= 2
    path.write_bytes(whole[:-3])
    with pytest.raises(InputError, match="truncated or damaged at record 5"):
        imported(path, tmp_path)
