import tomllib

import pytest
import yaml

from snplearn.errors import InputError
from snplearn.genotypes.files import find_files
from snplearn.workflow.config import PRESETS, settle
from snplearn.workflow.reference import reference
from support import ROOT


def settled(text):
    return settle(yaml.safe_load(text))


def test_values_get_the_type_that_was_meant():
    config = settled("""
        phenotypes: {file: p.tsv, status: dx, case: 2, control: "1", cohort: site}
        qc: {hwe: 5e-8}
        samples: {keep: , remove: }
        splits: {max_kinship: null, train_size: 1e3}
        snp_sets: {all: , next: {ranks: 51-100, exclude: apoe}}
        mlp:
    """)
    assert config["phenotypes"]["case"] == ["2"]
    assert config["qc"]["hwe"] == 5e-8
    assert config["samples"] == {}
    assert (
        config["splits"].items()
        >= {"max_kinship": None, "train_size": 1000, "balance": True}.items()
    )
    assert config["snp_sets"] == {"all": {}, "next": {"exclude": ["apoe"], "ranks": [51, 100]}}
    assert config["mlp"]["top"] == 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("genotype: a.vcf", "Did you mean genotypes"),
        ("qc: {callrate: 0.9}", r"Did you mean qc\.call_rate"),
        ("qc: {call_rate: 95}", r"qc\.call_rate: 95 is greater"),
        ("models: [mpl]", "'mpl' is not one of"),
        ("mlp: {select: mlp}", "'mlp' is not one of"),
        ("phenotypes: {file: p, status: s, case: yes, control: no}", r"phenotypes\.case.*quotes"),
        ("phenotypes: {file: p, status: s, case: 1}", "'control' is a required"),
        ("snp_sets: {../up: {}}", "does not match"),
        ("snp_sets: {a: {ranks: [9, 1]}}", "upward"),
    ],
)
def test_mistakes_name_the_key(text, message):
    with pytest.raises(InputError, match=message):
        settled(text)


def test_globs_sort_naturally_and_skip_indexes(tmp_path):
    for name in ("chr10.vcf.gz", "chr2.vcf.gz", "chr2.vcf.gz.tbi", "lone.bed"):
        (tmp_path / name).touch()
    assert list(find_files([f"{tmp_path}/chr*"], "genotypes")) == ["chr2", "chr10"]
    with pytest.raises(InputError, match=r"needs .*lone\.bim"):
        find_files([f"{tmp_path}/lone.bed"], "genotypes")


def test_the_conda_environment_lists_the_projects_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "envs" / "snplearn.yaml").read_text())
    assert environment["dependencies"][-1]["pip"] == project["dependencies"]


def test_the_config_reference_is_current():
    assert (ROOT / "docs" / "config.md").read_text() == reference(), "run `make format`"


def test_the_shipped_configs_are_valid_and_a_users_settings_beat_a_preset():
    assert settled((ROOT / "config" / "config.yaml").read_text())["splits"]["count"] == 4
    for path in PRESETS.glob("*.yaml"):
        config = settle({"preset": path.stem, "splits": {"count": 3}, "snp_sets": {"mine": {}}})
        assert config["models"] == yaml.safe_load(path.read_text())["models"]
        assert (config["splits"]["count"], list(config["snp_sets"])) == (3, ["mine"])
