"""A rerun leaves what a run from nothing would, and never touches a user's file."""

import copy
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from support import PHENOTYPES, Workflow, program, read, snplearn

DESIGN = Design(people=240, variants=300, cohorts=2, e4_odds_ratio=8, duplicates=0)
DATA = "data {x} [1]*"
FOLDERS = ["a {b} $c", "it's [1]", 'é"ß', "-x;y", "50% *?"]
TARGETS = ["evaluate", "discover", "predict"]


def new_study(folder):
    simulate(DESIGN, folder / DATA / "g{1}.bed")
    (folder / DATA / "remove.txt").write_text("sim000001\n")
    (folder / DATA / "variants.txt").write_text("rs7412\n")
    genotypes, table = f"{DATA}/g{{1}}.bed", f"{DATA}/phenotypes.tsv"
    config = {
        "genotypes": genotypes,
        "phenotypes": PHENOTYPES | {"file": table},
        "samples": {"remove": f"{DATA}/remove.txt"},
        "annotation": {"genes": f"{DATA}/genes.gtf", "gene_sets": f"{DATA}/gene_sets.gmt"},
        "snp_sets": {"all": {}, "most": {"exclude": f"{DATA}/variants.txt"}},
        "predict": {"genotypes": genotypes},
    }
    return Workflow(folder, config | {"models": ["logistic"], "scores": [], "splits": {"count": 1}})


def put_older(path, content):
    path.write_bytes(content)
    os.utime(path, (0, 0))


def replace_genotypes(study):
    path = study.folder / DATA / "g{1}.bed"
    content = path.read_bytes()
    put_older(path, content[:3] + content[63:123] + content[63:])


def replace_phenotypes(study):
    path = study.folder / DATA / "phenotypes.tsv"
    put_older(path, path.read_bytes().replace(b"\tAD\t", b"\tCN\t", 4))


def rename_genotypes(study):
    for suffix in (".bed", ".bim", ".fam"):
        shutil.copy(study.folder / DATA / f"g{{1}}{suffix}", study.folder / f"renamed{suffix}")
    study.config["genotypes"] = "renamed.bed"


def fail_once(study):
    """The failed job's output is gone, while those after it stay."""
    (study.folder / DATA / "keep.txt").write_text("nobody\n")
    Workflow(study.folder, study.config | {"samples": {"keep": f"{DATA}/keep.txt"}}).error(
        "results/splits.tsv"
    )
    study.config["samples"] = {}


EDITS = [
    replace_genotypes,
    replace_phenotypes,
    rename_genotypes,
    fail_once,
    lambda study: put_older(study.folder / DATA / "remove.txt", b"sim000002\n"),
    lambda study: put_older(study.folder / DATA / "variants.txt", b"rs429358\n"),
    lambda study: study.config.update(snp_sets=dict(reversed(study.config["snp_sets"].items()))),
    lambda study: study.config["annotation"].pop("gene_sets"),
    lambda study: study.config.update(seed=2),
    lambda study: study.config["predict"].update(prevalence=0.2),
]


def move(source, target):
    source.rename(target)


def copy_without_times(source, target):
    shutil.copytree(source, target, copy_function=shutil.copy)
    shutil.rmtree(source)


def move_visible_files(source, target):
    move(source, target)
    shutil.rmtree(target / ".snakemake")


def public_results(study):
    paths = (path for path in study.results.rglob("*") if path.is_file())
    names = {path.relative_to(study.results): path for path in paths}
    return {str(name): path.read_bytes() for name, path in names.items() if name.parts[0] != "work"}


def edit_and_compare(study, folder, seed, rounds):
    """Deal the edits out over some rounds, each of which ends with a move or a copy and a run."""
    rng = np.random.default_rng(seed)
    for name, edits in zip(
        rng.permutation(FOLDERS), np.array_split(rng.permutation(EDITS), rounds), strict=False
    ):
        for edit in edits:
            edit(study)
        rng.choice([move, copy_without_times, move_visible_files])(study.folder, folder / name)
        study = Workflow(folder / name, study.config).run(*TARGETS)
        ignored = shutil.ignore_patterns("results", "logs", ".snakemake")
        fresh = Workflow(
            shutil.copytree(study.folder, folder / f"fresh{name}", ignore=ignored), study.config
        )
        found, expected = public_results(study), public_results(fresh.run(*TARGETS))
        assert [name for name in found | expected if found.get(name) != expected.get(name)] == []


def test_after_edits_moves_and_copies_the_results_are_those_of_a_first_run(study, tmp_path):
    edit_and_compare(study, tmp_path, seed=1, rounds=1)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return new_study(tmp_path_factory.mktemp("finished")).run(*TARGETS)


@pytest.fixture
def study(finished, tmp_path):
    return Workflow(
        shutil.copytree(finished.folder, tmp_path / f"{FOLDERS[0]} copy"),
        copy.deepcopy(finished.config),
    )


@pytest.mark.parametrize("lost", [".snakemake", "logs"])
def test_moving_a_study_reruns_nothing(study, lost):
    shutil.rmtree(study.folder / lost)
    assert study.pending(*TARGETS) == set()


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_seen_without_snakemakes_folder(study, edit):
    edit(study)
    shutil.rmtree(study.folder / ".snakemake")
    assert study.pending(*TARGETS) - set(TARGETS)


def test_a_partial_run_removes_what_it_outdates(study):
    (study.results / "notes.txt").write_text("mine")
    study.config["splits"] = {"count": 2}
    assert "results/hits.tsv" in study.run("split").said.partition("Removed")[2]
    assert not (study.results / "association/credible_sets.tsv").exists()
    assert {name.partition("/")[0] for name in public_results(study)} == {
        "association",  # the GWAS, which knows no split
        "check.txt",
        "genotypes",
        "qc",
        "splits.tsv",
        "notes.txt",
    }


def test_a_users_file_among_the_results_is_never_overwritten(study, tmp_path):
    (mine := study.results / "models/README.txt").write_text("mine")
    study.config["seed"] = 2
    assert "models/README.txt would be overwritten" in study.error("evaluate")
    assert mine.read_text() == "mine"
    other = new_study(tmp_path / "other")
    other.results.mkdir()
    shutil.copy(other.folder / DATA / "phenotypes.tsv", other.results / "splits.tsv")
    assert "is not a result of snplearn" in other.error("split")
    other.config["phenotypes"]["file"] = "results/splits.tsv"
    assert "it is an input" in other.error("split")


def test_plink_files_where_the_store_would_go_are_imported_beside_it(tmp_path):
    simulate(replace(DESIGN, rare_share=0), tmp_path / "g.bed")
    (folder := tmp_path / "results/genotypes").mkdir(parents=True)
    program("plink2", "--bfile", tmp_path / "g", "--make-pgen", "--out", folder / "study")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    Workflow(tmp_path, {"genotypes": "results/genotypes/study.pgen"}).run("compress")
    assert {path: path.read_bytes() for path in before} == before
    assert len(list(folder.glob("*.pgen"))) == 2


def test_a_store_outlives_its_source(study):
    study.config["genotypes"] = "results/genotypes/*.pgen"
    before = {path: path.read_bytes() for path in study.results.glob("genotypes/*")}
    study.run("results/qc/variants.tsv.gz")
    assert {path: path.read_bytes() for path in study.results.glob("genotypes/*")} == before


def test_a_copy_of_a_study_reads_its_own_files(tmp_path):
    simulate(DESIGN, tmp_path / "a/g.bed")
    files = ["--genotypes", "a/g.bed", "--phenotypes", tmp_path / "a/phenotypes.tsv"]
    snplearn(
        "init",
        "a",
        *files,
        "--status",
        "diagnosis",
        "--case",
        "AD",
        "--control",
        "CN",
        cwd=tmp_path,
    )
    table = shutil.copytree(tmp_path / "a", tmp_path / "b") / "phenotypes.tsv"
    read(table).head(200).to_csv(table, sep="\t", index=False)
    assert "Phenotypes: 200 rows" in snplearn("run", "check", cwd=tmp_path / "b")
