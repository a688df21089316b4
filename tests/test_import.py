"""Every format gives the calls that pysam reads, and bad files give clear errors."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzz_scanner
from snplearn.core.errors import InputError
from snplearn.genotypes.compress import compress
from snplearn.genotypes.formats import source, vcf
from snplearn.genotypes.formats import text as text_module
from snplearn.genotypes.formats.pgen import PgenWriter
from snplearn.genotypes.formats.text import whole_lines
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import standard_chromosome
from snplearn.genotypes.store import Store
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.simulate.writers import write_bed
from snplearn.workflow.size import size_of
from support import program, public_data, random_calls, spaced_variants

HEADER = (
    "##fileformat=VCFv4.2\n##contig=<ID=chr1>\n"
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="">\n'
    '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">\n'
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t"
)


def vcf_text(*rows, samples="a b c"):
    """Rows are "POS REF ALT FORMAT calls...", with spaces for tabs."""
    lines = []
    for row in rows:
        pos, ref, alt, *rest = row.split(" ")
        lines.append("\t".join(["chr1", pos, ".", ref, alt, ".", "PASS", ".", *rest]) + "\n")
    return HEADER + samples.replace(" ", "\t") + "\n" + "".join(lines)


def imported(path, folder, **options):
    compress(
        Path(path),
        folder / "out" / "store.pgen",
        build="GRCh38",
        threads=2,
        settings=ImportSettings(**options),
    )
    return Store([folder / "out" / "store.pgen"])


def from_text(text, folder, **options):
    (folder / "in.vcf").write_bytes(text.encode() if isinstance(text, str) else text)
    return imported(folder / "in.vcf", folder, **options)


def bgzip(path, text):
    with pysam.BGZFile(str(path), "wb", None) as file:
        file.write(text.encode())
    return path


def has_no_reads(sample):
    reads = sample.get("DP")
    if reads is None and not sample.get("GQ"):
        reads = (sample.get("AD") or [None])[0]
    return set(sample["GT"]) == {0} and reads == 0 and sample.get("DS") is None


def pysam_calls(path):
    names, rows = [], []
    with pysam.VariantFile(str(path)) as file:
        for record in file:
            if "GT" not in record.format:
                continue
            calls = [
                (None,) if has_no_reads(sample) else sample["GT"] * (2 // len(sample["GT"]))
                for sample in record.samples.values()
            ]
            for allele, alt in enumerate(record.alts or [], start=1):
                if alt.isalpha() and alt.upper() != record.ref.upper():
                    chrom = standard_chromosome(record.chrom, "GRCh38")
                    pos, ref, own = record.pos, record.ref.upper(), alt.upper()
                    while min(len(ref), len(own)) > 1 and ref[-1] == own[-1]:
                        ref, own = ref[:-1], own[:-1]
                    while min(len(ref), len(own)) > 1 and ref[0] == own[0]:
                        pos, ref, own = pos + 1, ref[1:], own[1:]
                    names.append(f"{chrom}:{pos}:{ref}:{own}")
                    rows.append([-9 if None in call else call.count(allele) for call in calls])
    return names, np.array(rows)


def assert_matches_pysam(store, path):
    names, calls = pysam_calls(path)
    assert store.variants["variant"].str.replace(r"_\d+$", "", regex=True).tolist() == names
    assert store.variants["variant"].is_unique
    np.testing.assert_array_equal(store.genotypes().calls(), calls)


@st.composite
def vcf_files(draw):
    people = draw(st.integers(1, 70))
    rows = []
    for pos in range(1, draw(st.integers(1, 12)) + 1):
        alts = ["C" * length for length in range(1, draw(st.sampled_from([1, 1, 2, 3, 12])) + 1)]
        alts += draw(st.sampled_from([[], [], ["*"], ["<NON_REF>"]]))
        alleles = [".", "0", "0", *map(str, range(len(alts) + 1))]
        forms = draw(st.sampled_from([["{}/{}"], ["{}/{}", "{}|{}"], ["{}/{}", "{}"]]))
        keys, tails = draw(st.sampled_from([("GT", [""]), ("GT:GQ:DP", ["", ":5", ":99:123"])]))
        pick = draw(st.randoms(use_true_random=True)).choice
        calls = [
            pick(forms).format(pick(alleles), pick(alleles)) + pick(tails) for _ in range(people)
        ]
        rows.append(" ".join([str(pos), "A", ",".join(alts), keys, *calls]))
    return vcf_text(*rows, samples=" ".join(f"s{n}" for n in range(people)))


@given(vcf_files(), st.sampled_from([1, 300, 1 << 20]), st.sampled_from(["\n", "\r\n"]))
def test_scanner_agrees_with_pysam_across_block_boundaries(text, block, line_end):
    with TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        patch.setattr(vcf, "block_size", lambda samples: block + 16)
        (Path(name) / "clean.vcf").write_text(text)
        store = from_text(text.replace("\n", line_end), Path(name))
        assert_matches_pysam(store, Path(name) / "clean.vcf")


@given(st.lists(st.sampled_from([b"", b"a", b"\n", b"b\nc", b"\n\nd\n"])), st.integers(0, 6))
def test_lines_are_recut_whole(blocks, skip):
    pieces = [bytes(piece) for piece in whole_lines(Path("x"), blocks, skip)]
    assert b"".join(pieces) == b"".join(blocks)[skip:]
    assert all(piece.endswith(b"\n") for piece in pieces[:-1])


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    path = tmp_path_factory.mktemp("simulated") / "genotypes.vcf.gz"
    simulate(Design(people=203, variants=900), path)
    return path


@pytest.mark.parametrize("form", ["bgzip", "gzip", "plain", "bcf", "bed", "pgen"])
def test_every_format_gives_the_same_store(simulated, form, tmp_path, monkeypatch):
    monkeypatch.setattr(vcf, "block_size", lambda samples: 100_000)
    text, path = gzip.decompress(simulated.read_bytes()), tmp_path / f"in.{form}"
    if form in ("gzip", "plain"):
        path.write_bytes(gzip.compress(text) if form == "gzip" else text)
    elif form == "bcf":
        program("bcftools", "view", simulated, "-Ob", "-o", path)
    elif form != "bgzip":
        program("plink2", "--vcf", simulated, f"--make-{form}", "--out", tmp_path / "in")
    store = imported(simulated if form == "bgzip" else path, tmp_path)
    assert_matches_pysam(store, simulated)
    assert size_of(simulated if form == "bgzip" else path) == (203, 900)
    assert store.samples[0] == "sim000001"
    assert "rs429358" in set(store.variants["id"])


def test_plink2_reads_the_store(simulated, tmp_path):
    store = imported(simulated, tmp_path)
    program(
        "plink2", "--pfile", tmp_path / "out/store", "--export", "vcf", "--out", tmp_path / "back"
    )
    assert_matches_pysam(store, tmp_path / "back.vcf")


@pytest.mark.parametrize(("people", "last_alt"), [(3, "C"), (3, "*"), (1100, "C")])
def test_files_longer_than_a_pgen_block(tmp_path, rng, people, last_alt):
    calls = rng.integers(3, size=(7, people))
    fields = [" ".join(np.array(["0/0", "0/1", "1/1"])[row]) for row in calls]
    rows = [f"{pos} A C GT {fields[pos % 7]}" for pos in range(65_540 if people < 9 else 20)]
    samples = " ".join(f"s{number}" for number in range(people))
    store = from_text(
        vcf_text(*rows, f"70000 A {last_alt} GT {fields[len(rows) % 7]}", samples=samples), tmp_path
    )
    expected = calls[np.arange(len(rows) + (last_alt == "C")) % 7]
    np.testing.assert_array_equal(store.genotypes().calls(), expected)
    program("plink2", "--pfile", tmp_path / "out/store", "--validate", "--out", tmp_path / "check")


def test_multiallelic_and_phased_pgen(tmp_path):
    source = tmp_path / "multi.vcf"
    source.write_text(vcf_text("1 A C,G,T GT 1|2 3|3 0|1", "2 A C GT 0|1 ./. 1|1"))
    program("plink2", "--vcf", source, "--make-pgen", "--out", tmp_path / "in")
    store = imported(tmp_path / "in.pgen", tmp_path)
    assert_matches_pysam(store, source)
    assert not store.genotypes().reader.has_dosages


def test_one_person_and_one_region(simulated, tmp_path):
    store = imported(simulated, tmp_path)
    names, calls = pysam_calls(simulated)
    np.testing.assert_array_equal(store.person("sim000007").fillna(-9), calls[:, 6])
    region = store.region("19", 44_908_684, 44_908_822)
    assert region.index.tolist() == ["19:44908684:T:C", "19:44908822:C:T"]
    np.testing.assert_array_equal(region.fillna(-9).iloc[0], calls[names.index(region.index[0])])


def test_files_with_samples_in_another_order_are_aligned(tmp_path):
    for name, text in {
        "one": vcf_text("1 A C GT 0/0 0/1 1/1"),
        "two": vcf_text("2 A C GT 1/1 0/0 0/1", "1 A C GT ./. ./. ./.", samples="c a b"),
    }.items():
        compress(bgzip(tmp_path / f"{name}.vcf.gz", text), tmp_path / f"{name}.pgen", build="other")
    store = Store([tmp_path / "one.pgen", tmp_path / "two.pgen"])
    assert store.variants["variant"].tolist() == ["1:1:A:C", "1:2:A:C", "1:1:A:C_2"]
    assert store.genotypes(["c", "a"]).calls(np.array([1, 0])).tolist() == [[2, 0], [2, 0]]


def test_ids_stay_text_and_skipped_alleles_are_listed(tmp_path):
    text = vcf_text("5 a c,* GT 0/1 0/2 .|1", "6 A . GT 0/0 0/0 0/0", samples="007 NA 1e5")
    store = from_text("\ufeff" + text + "\n", tmp_path)
    assert store.samples.tolist() == ["007", "NA", "1e5"]
    assert store.genotypes().calls().tolist() == [[1, 0, -9]]
    assert store.skipped()["reason"].tolist() == ["symbolic ALT allele", "no ALT allele"]


def test_chromosomes_haploid_calls_and_blocks_follow_their_rules(tmp_path):
    rows = {
        "23": "1 A C GT 1 0/1 0",
        "chrY": "1 A C GT 1 . 0",
        "chrM": "1 A C GT 1 1/1 0/1",
        "1": "1 A <NON_REF> GT 0/0 0/0 0/0",
    }
    text = vcf_text(*rows.values())
    for chrom in rows:
        text = text.replace("\nchr1\t", f"\n{chrom}\t", 1)
    store = from_text(text.replace("PASS", "q10;s50", 1), tmp_path)
    assert store.variants["variant"].tolist() == ["X:1:A:C", "Y:1:A:C", "MT:1:A:C"]
    assert store.variants["filter"].tolist() == ["q10;s50", "PASS", "PASS"]
    assert store.genotypes().calls().tolist() == [[2, 1, 0], [2, -9, 0], [2, 2, 1]]
    assert store.skipped()["variant"].tolist() == ["1:1:A:<NON_REF>"]


@pytest.mark.parametrize(("prefer", "second"), [(False, [2, 1, 0]), (True, [1.5, 0.875, 0.25])])
def test_dosages_may_start_anywhere_in_a_file(tmp_path, prefer, second):
    text = vcf_text(
        "1 A C GT 0/0 0/1 1/1", "2 A C GT:DS 1:0.75 0/1:0.875 0/0:0.25", "3 A C DS 0.5 . 2"
    )
    found = from_text(text, tmp_path, prefer_dosages=prefer).genotypes().dosages()
    np.testing.assert_array_equal(found, [[0, 1, 2], second, [0.5, np.nan, 2]])


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (source, "MAX_SAMPLES", "3 samples; the limit is 2"),
        (text_module, "MAX_LINE_BYTES", "line over the limit"),
        (vcf, "MAX_HEADER_BYTES", "header over the limit"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match=message):
        from_text(vcf_text("1 A C GT 0/0 0/1 ./.").rstrip(), tmp_path)


def test_too_many_alleles_and_too_large_a_matrix_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 7, has more ALT alleles than the limit of 1,000"):
        from_text(vcf_text(f"1 A {','.join('C' * 1001)} GT 0/0 0/1 1/1"), tmp_path)
    with pytest.raises(InputError, match="need 93 GiB"):
        Genotypes.in_memory(np.broadcast_to(np.int8(0), (10**6, 10**5))).calls()


@pytest.mark.parametrize("row", [[0, 1], [0, 4, 1]])
def test_the_writer_refuses_short_rows_and_bad_codes(tmp_path, row):
    writer = PgenWriter(tmp_path / "x.pgen", 3, 1, dosages=False)
    with pytest.raises(ValueError, match=r"no room|above 2"):
        writer.append(np.array([row], np.int8))
    writer.abandon()


def test_damaged_lines_are_read_rightly_or_refused(tmp_path):
    for seed in [*range(3000), 962600, 2118100]:  # the last two have a # before a chromosome
        fuzz_scanner.check(seed, tmp_path)


def test_weak_calls_are_masked(tmp_path):
    text = vcf_text("1 A C GT:GQ:DP 0/1:19:30 0/0:20:9 1/1:20:10 0/1:.:.", samples="a b c d")
    store = from_text(text, tmp_path, min_gq=20, min_dp=10)
    assert store.genotypes().calls().tolist() == [[-9, -9, 2, 1]]


def test_dosages_are_stored_and_counted_as_the_nearest_call(tmp_path):
    store = from_text(vcf_text("1 A C DS 0.7 . 1.25e-1", "2 A C,G DS 2,0 0.4,1.6 0,0"), tmp_path)
    expected = [[0.7, np.nan, 0.125], [2, 0.4, 0], [0, 1.6, 0]]
    np.testing.assert_allclose(store.genotypes().dosages(), expected, atol=1e-4)
    assert store.genotypes().calls().tolist() == [[1, -9, 0], [2, 0, 0], [0, 2, 0]]
    again = imported(store.paths[0], tmp_path / "again")
    np.testing.assert_array_equal(again.genotypes().dosages(), store.genotypes().dosages())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2 A C GT 0/0 0/0", "has 11 columns"),
        ("2 A C GT 0/0 0/0 0/0 0/0", "has 13 columns"),
        ("2 A C GT 0/0 0/2 0/0", "sample 'b' with an allele that ALT does not list"),
        ("2 A C GT 0/0 0/0 0/2", "sample 'c' with an allele"),
        ("2 A C GT 0/0/1 0/0 0/0", "sample 'a' with three or more"),
        ("2 A C GT 0/0 0/x 0/0", "sample 'b' that is not a call"),
        ("2 A C GT 0/0 0/0 ", "sample 'c' that is not a call"),
        ("2 A C GT 0/0 0\r/1 0/0", "sample 'b' that is not a call"),
        ("x A C GT 0/0 0/0 0/0", "POS"),
    ],
)
def test_malformed_lines_are_named_and_leave_nothing(tmp_path, row, message):
    with pytest.raises(InputError, match=rf"in\.vcf, line 8, .*{message}"):
        from_text(vcf_text("1 A C GT 0/0 0/1 1/1", row), tmp_path)
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (vcf_text(), "holds no variants"),
        (vcf_text("1 A C GT 0/0 0/0", samples="a a"), "more than once: 'a'"),
        (HEADER.removesuffix("\tFORMAT\t") + "\n", "lists no samples"),
        (vcf_text("1 A C GT 0/0 0/0 0/1")[:-3], "truncated"),
        (vcf_text("1 A <DEL> GT 0/0 0/0 0/1"), "no usable genotypes"),
        ("", "ends before its #CHROM line"),
    ],
)
def test_unusable_files_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        from_text(text, tmp_path)


@pytest.mark.parametrize("damage", ["cut", "cut at a block", "flipped", "cut gzip"])
def test_damaged_compressed_files_are_refused(simulated, tmp_path, damage):
    data = bytearray(simulated.read_bytes())
    if damage == "flipped":
        data[len(data) // 2] ^= 0xFF
    elif damage == "cut gzip":
        data = gzip.compress(gzip.decompress(data))[:-5000]
    else:
        data = data[: -28 if damage == "cut at a block" else -5000]
    with pytest.raises(InputError, match=r"in\.vcf is truncated.* byte"):
        from_text(bytes(data), tmp_path)
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("form", ["bed", "pgen"])
@pytest.mark.parametrize("cut", ["genotypes", "variants", "samples"])
def test_truncated_plink_files_are_refused(simulated, tmp_path, form, cut):
    program("plink2", "--vcf", simulated, f"--make-{form}", "--out", tmp_path / "in")
    suffixes = {"bed": ("bed", "bim", "fam"), "pgen": ("pgen", "pvar", "psam")}[form]
    victim = tmp_path / f"in.{suffixes[['genotypes', 'variants', 'samples'].index(cut)]}"
    data = victim.read_bytes()
    victim.write_bytes(data[:-300] if cut == "genotypes" else data[: data.rindex(b"\n", 0, -300)])
    with pytest.raises(InputError, match=rf"in\.{form}"):
        imported(tmp_path / f"in.{form}", tmp_path)


def test_pvar_with_reordered_columns_and_bim_with_spaces(simulated, tmp_path):
    program("plink2", "--vcf", simulated, "--make-bed", "--out", tmp_path / "in")
    program("plink2", "--vcf", simulated, "--make-pgen", "--out", tmp_path / "in")
    bim = (tmp_path / "in.bim").read_text()
    (tmp_path / "in.bim").write_text(" " + bim.replace("\t", "  ").replace("\n", " \r\n"))
    rows = [line.split() for line in bim.splitlines()]
    body = "".join(f"{c}\t{alt}\t{ref}\t{pos}\n" for c, _, _, pos, alt, ref in rows)
    (tmp_path / "in.pvar").write_text("##note\n#CHROM\tALT\tREF\tPOS\n" + body)
    for form in ("bed", "pgen"):
        assert_matches_pysam(imported(tmp_path / f"in.{form}", tmp_path), simulated)


@pytest.mark.parametrize(
    "name",
    [
        "gatk_chrM",
        "gatk_chrX_haploid",
        "gatk_joint_chr22",
        "gatk_single.g",
        "kg_chrX",
        "minimac4.dose",
    ],
)
def test_real_callers(name, tmp_path):
    path = public_data(f"vcf_callers/{name}.vcf.gz")
    (tmp_path / "plain.vcf").write_bytes(gzip.decompress(path.read_bytes()))
    assert_matches_pysam(imported(path, tmp_path), tmp_path / "plain.vcf")


@pytest.mark.parametrize("verdict", ["passed", "failed"])
def test_conformance_files_are_read_rightly_or_refused(verdict, tmp_path):
    read = 0
    for path in sorted(public_data(f"vcf_spec/{verdict}").glob("*.vcf")):
        try:
            store = imported(path, tmp_path)
        except InputError as error:
            refusal = str(error)
            assert path.name in refusal
            if verdict == "passed":
                assert any(
                    why in refusal
                    for why in ("no samples", "no variants", "no usable", "three or more")
                ), refusal
            continue
        try:
            pysam_calls(path)
        except OSError, ValueError:
            continue  # its fault lies in a part that snplearn does not read
        assert_matches_pysam(store, path)
        read += 1
    assert read >= 10


@given(st.integers(1, 19), st.lists(st.booleans(), min_size=1, max_size=9).filter(any))
def test_a_bed_is_copied_call_for_call_whatever_its_width_and_skipped_rows(people, is_kept):
    calls = random_calls(np.random.default_rng(people), len(is_kept), people, missing=0.2)
    sites = spaced_variants(len(calls)).assign(pos=lambda table: table["pos"].where(is_kept, -1))
    with TemporaryDirectory() as name:
        write_bed(
            bed := Path(name) / "in.bed", [f"p{each}" for each in range(people)], [(sites, calls)]
        )
        compress(bed, pgen := Path(name) / "out.pgen", build="other")
        np.testing.assert_array_equal(Store([pgen]).genotypes().exact(), calls[is_kept])
