import numpy as np
import pandas as pd
import pytest

from snplearn.annotation.settings import SnpFilter
from snplearn.annotation.snp_sets import snp_set_places
from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.compress import compress
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.store import Store
from snplearn.samples.ancestry import fit_components
from snplearn.samples.kinship import kinship_threshold, related_pairs
from snplearn.samples.markers import choose_markers
from snplearn.samples.matching import _name_sexes
from snplearn.samples.qc import CallFilter
from snplearn.samples.relatives import find_relatives
from snplearn.simulate.writers import write_bed
from snplearn.traits.participants import sample_table
from support import DEFAULTS, changed, program, random_calls, spaced_variants

PEOPLE = 600


def people_table(count=PEOPLE):
    number = np.arange(count)
    return pd.DataFrame(
        {
            "sample": [f"p{n:03d}" for n in number],
            "cohort": np.where(number < 25, "small", "large"),
            "sex": np.where(number < count // 2, "female", "male"),
            "reason": pd.Series(None, index=number, dtype="str"),
            "call_rate": 1.0,
        }
    )


def run_qc(folder, calls, variants, build="GRCh38", **settings):
    people = people_table()
    write_bed(folder / "in.bed", people["sample"].tolist(), [(variants, calls)])
    compress(folder / "in.bed", folder / "store.pgen", build=build)
    store = Store([folder / "store.pgen"])
    return CallFilter(store, build, changed(DEFAULTS.qc, **settings), 2).apply(people)


def test_each_filter_gives_its_reason(tmp_path, rng):
    calls, variants = random_calls(rng, 200, PEOPLE), spaced_variants(200, gap=1000)
    calls[0, 100:160] = -9
    calls[1, :20] = -9
    calls[2] = 0
    calls[3] = 1
    calls[4] = np.arange(PEOPLE) % 2 * 2  # too few heterozygotes is no fault by default
    calls[5] = np.arange(PEOPLE) < 3
    calls[6, PEOPLE // 2 :] = 1  # on X, only females are tested
    variants.loc[6, "chrom"] = "23"
    variants.loc[8, "pos"] = variants.loc[7, "pos"]
    calls[9], variants.loc[9, ["chrom", "pos", "ref", "alt"]] = 1, ["19", 44908684, "T", "C"]
    calls[20:40, 500] = -9
    qc = run_qc(tmp_path, calls, variants, min_maf=0.01)
    assert qc.variants["reason"].dropna().to_dict() == {
        0: "low call rate",
        1: "low call rate in a cohort",
        2: "no variation",
        3: "Hardy-Weinberg",
        5: "low minor allele frequency",
        8: "repeat of an earlier variant",
    }
    assert qc.samples["reason"].dropna().to_dict() == {500: "low call rate"}
    assert qc.variants.at[30, "call_rate"] == 1
    assert run_qc(tmp_path, calls, variants, hwe_test="two_sided").variants["hwe_p"][4] < 1e-100


def test_apoe_is_typed_with_swapped_alleles_and_gives_away_a_wrong_build(tmp_path, rng):
    variants = spaced_variants(2).assign(chrom="19", pos=[45411941, 45412079], ref="C", alt="T")
    calls = random_calls(rng, 2, PEOPLE)
    calls[:, :4] = [[2, 1, 0, 1], [0, 1, 0, -9]]
    people = run_qc(tmp_path, calls, variants, "GRCh37").samples
    assert people["apoe"][:4].fillna("").tolist() == ["e3/e3", "e2/e4", "e4/e4", ""]
    with pytest.raises(InputError, match="build: GRCh37"):
        run_qc(tmp_path, calls, variants, "GRCh38")


def test_qc_that_leaves_nothing_names_the_filter(tmp_path, rng):
    with pytest.raises(InputError, match=r"low minor allele frequency \(5\)"):
        run_qc(tmp_path, random_calls(rng, 5, PEOPLE, (0.1, 0.2)), spaced_variants(5), min_maf=0.4)


def markers_of(calls):
    frequency = calls.clip(0).mean(axis=1) / 2
    variants = spaced_variants(len(calls), 100_000).assign(
        frequency=frequency, row=range(len(calls))
    )
    return choose_markers(Genotypes.in_memory(calls), variants, threads=2), variants


def add_sibling(calls, rng, first, second):
    same = rng.random(len(calls)) < 0.5
    calls[same, second] = calls[same, first]


def test_kinship_matches_plink2(tmp_path, rng):
    calls = random_calls(rng, 5000, 150, missing=0.03)
    add_sibling(calls, rng, 3, 140)
    markers, variants = markers_of(calls)
    write_bed(tmp_path / "in.bed", list(map(str, range(1, 151))), [(variants, calls)])
    program("plink2", "--bfile", tmp_path / "in", "--make-king", "square", "--out", tmp_path / "in")
    expected = np.triu(np.loadtxt(tmp_path / "in.king"), 1)
    first, second, kinship = related_pairs(Genotypes.in_memory(calls), markers, 0.012, threads=2)
    assert len(kinship) == np.sum(expected > 0.012) > 10
    np.testing.assert_allclose(kinship, expected[first, second], atol=1e-6)


@pytest.mark.parametrize("variants", [3000, 500])
def test_duplicates_are_dropped_and_relatives_found_as_far_as_markers_allow(rng, variants):
    calls, people = random_calls(rng, variants, PEOPLE), people_table()
    calls[:, 2], calls[:, 5] = calls[:, 0], calls[:, 4]
    people.loc[0, "call_rate"] = 0.97
    add_sibling(calls, rng, 10, 11)
    kin = find_relatives(
        Genotypes.in_memory(calls), people, markers_of(calls)[0], 0.0884, threads=2
    )
    assert kin.samples["reason"].dropna().to_dict() == {0: "duplicate", 5: "duplicate"}
    assert kin.samples["unrelated"].sum() == PEOPLE - 3

    status = pd.DataFrame({"status": people.index % 2 * 1.0, "reason": people["reason"]}).set_axis(
        people["sample"]
    )
    checked = kin.samples.assign(apoe=None, e4=0, inbreeding=0, x_inbreeding=0)
    conflict = "duplicate with conflicting status"
    assert sample_table(checked, status, kin.relatives)["reason"].dropna().to_dict() == {
        0: "duplicate",
        4: conflict,
        5: conflict,
    }
    status.loc["p002"] = [np.nan, "no status"]  # so its worse copy takes part
    assert sample_table(checked, status, kin.relatives)["kept"][[0, 2]].tolist() == [True, False]
    assert (
        ("too few to tell relatives" in kin.facts.note)
        == (kin.facts.threshold > 0.1)
        == (variants == 500)
    )


def test_cousins_are_relatives_by_default_but_not_those_who_share_one_chromosome(rng):
    calls, people = random_calls(rng, 8800, 200), people_table(200)
    same = rng.random(len(calls)) < 0.125  # gives a kinship of 1/16
    calls[same, 1] = calls[same, 0]
    add_sibling(calls, rng, 2, 3)
    markers = markers_of(calls)[0]

    def relatives(chrom):
        return find_relatives(
            Genotypes.in_memory(calls), people, markers.assign(chrom=chrom), "auto", 2
        )

    assert relatives(np.arange(len(markers)) % 22).relatives["sample"].tolist() == ["p000", "p002"]
    assert relatives("10").relatives.empty
    assert "too little of the genome" in relatives("10").facts.note


@pytest.mark.parametrize("stock", ["two ancestries", "inbred"])
def test_contaminated_samples_are_dropped_and_unusual_ones_are_not(tmp_path, rng, stock):
    frequency = rng.uniform(0.2, 0.8, (1200, 1)) + rng.normal(0, 0.15, (1200, 2))
    calls = rng.binomial(2, frequency.clip(0, 1)[:, (np.arange(PEOPLE) > 570) * 1]).astype(np.int8)
    if stock == "inbred":  # but for ten crosses
        calls[:, 10:] = 2 * rng.binomial(1, calls[:, 10:] / 2)
    calls[:, 100:105] = np.where(rng.random((1200, 5)) < 0.75, 1, calls[:, 100:105])
    people = run_qc(tmp_path, calls, spaced_variants(1200, 100_000)).samples
    assert people["reason"].dropna().to_dict() == dict.fromkeys(
        range(100, 105), "too many heterozygotes"
    )


def test_people_are_judged_on_enough_calls(tmp_path, rng):
    calls, variants = random_calls(rng, 51, PEOPLE), spaced_variants(51)
    for person in range(100):
        calls[rng.choice(51, 3, replace=False), person] = -9
    calls[:15, 200] = -9
    qc = run_qc(tmp_path, calls, variants)
    assert (qc.samples["reason"].dropna().index.tolist(), qc.facts.selective) == ([200], False)
    assert run_qc(tmp_path, calls, variants, call_rate=0.95).samples["reason"].count() == 101


def test_a_selectively_typed_panel_is_kept(tmp_path, rng):
    calls = random_calls(rng, 131, PEOPLE, missing=0.02)
    calls[40:, 300:], calls[:, 0] = -9, -9
    qc = run_qc(tmp_path, calls, spaced_variants(131))
    assert qc.samples["reason"].dropna().index.tolist() == [0]
    assert (qc.variants["reason"].count(), qc.facts.selective) == (0, True)


def test_pruning_drops_copies_and_a_small_panel_gives_no_markers(rng):
    calls = random_calls(rng, 400, PEOPLE).repeat(2, axis=0)
    assert markers_of(calls)[0]["independent"].tolist() == [True, False] * 400
    assert markers_of(calls[:300])[0].empty


def test_components_match_a_full_decomposition(rng):
    frequency = rng.uniform(0.2, 0.8, (800, 1)) + rng.normal(0, 0.06, (800, 3))
    calls = rng.binomial(2, frequency.clip(0, 1)[:, np.repeat([0, 1, 2], [200, 70, 30])]).astype(
        np.int8
    )
    mean = calls.mean(axis=1)
    standard = (calls - mean[:, None]) / np.sqrt(mean * (1 - mean / 2))[:, None]
    expected = np.linalg.svd(standard, full_matrices=False).Vh[:2] * np.sqrt(300)
    genotypes = Genotypes.in_memory(calls)
    found = fit_components(genotypes, mean / 2, 2, threads=2).project(genotypes, threads=2)
    np.testing.assert_allclose(np.abs(found.T), np.abs(expected), atol=0.03)


def test_snp_sets_take_regions_files_and_keywords(tmp_path):
    variants = spaced_variants(7).assign(id=list("abcdefg"), imputed=[False] * 5 + [True] * 2)
    variants.loc[4, ["chrom", "pos"]] = ["19", 45_000_000]
    (tmp_path / "list.txt").write_text("chr1:2000000:a:c\r\nd\n")

    def places(**snp_set):
        return snp_set_places(
            apoe.mark(variants, "GRCh38")[:6],
            "mine",
            SnpFilter(**snp_set),
            "GRCh38",
            lambda: variants,
        ).tolist()

    assert places(exclude=["apoe", "imputed"]) == [0, 1, 2, 3]
    assert places(include=[str(tmp_path / "list.txt"), "chr1:3,000,000-4000000"]) == [0, 1, 3]
    (tmp_path / "mixed.txt").write_text("d,1:2000000:A:C\nchr1:3,000,000-4,000,000\n")
    assert places(include=[str(tmp_path / "mixed.txt")]) == [0, 1, 3]
    with pytest.raises(InputError, match=r"snp_sets\.mine leaves none"):
        places(include=["1:14000000-14000000"])  # QC took it
    (tmp_path / "r.bed").write_text(
        "track name=x\nchr1\t2000000\t6000000\tfirst\n1 3999999 4000000\n2 1 9\n"
    )
    assert places(exclude=[str(tmp_path / "r.bed")]) == [0, 3, 4, 5]
    (tmp_path / "list.txt").write_text("rs1\n")
    for item in ("2:1-100", str(tmp_path / "list.txt")):
        with pytest.raises(InputError, match="matches none of the genotypes' variants"):
            places(exclude=[item])


def test_of_two_copies_of_an_apoe_variant_the_called_one_counts(tmp_path, rng):
    variants = pd.concat([spaced_variants(20), apoe.marker_sites("GRCh38").iloc[[0, 0, 1]]]).assign(
        id="."
    )
    calls = random_calls(rng, 23, PEOPLE)
    calls[20] = -9
    qc = run_qc(tmp_path, calls, variants)
    np.testing.assert_array_equal(qc.samples["e4"], calls[21])
    assert qc.variants["reason"][20:].isna().tolist() == [False, True, True]


def test_a_few_markers_recognise_no_one():
    markers = pd.DataFrame({"chrom": "1", "frequency": [0.3] * 20, "independent": True})
    assert kinship_threshold(markers, 2000, 0.42)[0] is None


@pytest.mark.parametrize(
    ("codes", "sexes"), [("M F 0", ["male", "female", "?"]), ("1 0 1", ["1", "0", "1"])]
)
def test_a_zero_is_an_unknown_sex_unless_the_codes_are_0_and_1(codes, sexes):
    assert _name_sexes(pd.Series(codes.split())).fillna("?").tolist() == sexes
