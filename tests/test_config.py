import re
import struct
import tomllib

import pandas as pd
import pytest
import yaml

from snplearn.core.errors import InputError
from snplearn.core.paths import PRESETS
from snplearn.genotypes.files import find_files
from snplearn.workflow.config import parse_config
from snplearn.workflow.reference import reference
from snplearn.workflow.setup import set_up
from snplearn.workflow.yaml_files import read_yaml
from support import PHENOTYPES, ROOT, Workflow


def parsed(text):
    return parse_config(yaml.safe_load(text))


def test_values_get_the_type_that_was_meant():
    config = parsed("""
        phenotypes: {file: p.tsv, status: dx, case: 2, control: "1", cohort: site}
        qc: {hwe: 5e-8}
        samples: {keep: , remove: }
        splits: {max_kinship: null, train_size: 1e3}
        snp_sets: {all: , next: {ranks: 51-100, exclude: apoe}}
        mlp:
    """)
    assert config.phenotypes.case == ["2"]
    assert config.qc.hwe == 5e-8
    assert (config.samples.keep, config.samples.remove) == (None, None)
    assert (config.splits.max_kinship, config.splits.train_size, config.splits.balance) == (
        None,
        1000,
        False,
    )
    assert list(config.snp_sets) == ["all", "next"]
    assert (config.snp_sets["next"].exclude, list(config.snp_sets["next"].ranks)) == (
        ["apoe"],
        [51, 100],
    )
    assert config.mlp.top == 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("genotype: a.vcf", "Did you mean genotypes"),
        ("qc: {callrate: 0.9}", r"Did you mean qc\.call_rate"),
        ("qc: {call_rate: 95}", r"qc\.call_rate: 95 will not do.*1"),
        ("models: [mpl]", "'mpl' is not one of"),
        ("mlp: {select: mlp}", "'mlp' is not one of"),
        ("phenotypes: {file: p, status: s, case: yes, control: no}", r"phenotypes\.case.*quotes"),
        ("phenotypes: {file: p, status: s, case: 1}", "`control` is required"),
        ("snp_sets: {../up: {}}", "should match"),
        ("snp_sets: {a: {ranks: [9, 1]}}", "upward"),
        ("named_models: {wide: {top: 9}}", "needs a `method`"),
        ("named_models: {mlp: {method: logistic}}", "the name mlp is taken"),
        (
            "named_models: {wide: {method: logistic, tpo: 9}}",
            r"Did you mean named_models\.wide\.top",
        ),
    ],
)
def test_mistakes_name_the_key(text, message):
    with pytest.raises(InputError, match=message):
        parsed(text)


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
    assert parsed((ROOT / "config" / "config.yaml").read_text()).splits.count == 4
    for path in PRESETS.glob("*.yaml"):
        config = parse_config(
            {"preset": path.stem, "splits": {"count": 3}, "snp_sets": {"mine": {}}}
        )
        assert config.models == yaml.safe_load(path.read_text())["models"]
        assert (config.splits.count, list(config.snp_sets)) == (3, ["mine"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nsplits: {train_size: 0100}", "line 2: YAML reads 0100 as another number"),
        ("snp_sets: {a: {include: [19:30]}}", "YAML reads 19:30"),
        ("qc: {hwe: 0}\nqc: {min_maf: 0.1}", "line 2: `qc` is set twice"),
        ("qc:\n\thwe: 0", "line 2.*not tabs"),
        ('genotypes: "C:\\data\\x.bed"', "single quotes"),
        ("qc: {hwe: .nan}", "qc.hwe: '.nan' will not do"),
    ],
)
def test_what_yaml_would_misread_is_refused(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        parse_config(read_yaml(tmp_path / "config.yaml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_from_windows_is_read(tmp_path, encoding):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/x.vcf").touch()
    text = f"genotypes: {tmp_path}\\data\\x.vcf\r\nbuild: grch37\r\ntitle: 2027-01-02\r\n"
    (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
    config = parse_config(read_yaml(tmp_path / "config.yaml"))
    assert (config.build, config.title) == ("GRCh37", "2027-01-02")
    assert list(find_files(config.genotypes, "genotypes")) == ["x"]


def test_every_rule_asks_for_memory_and_time_that_follow_the_size(tmp_path):
    def requests(people):
        (tmp_path / "x.pgen").write_bytes(b"\x6c\x1b\x10" + struct.pack("<II", 10 * people, people))
        for name in ("x.pvar", "x.psam", "people.tsv"):
            (tmp_path / name).touch()
        phenotypes = PHENOTYPES | {"file": "people.tsv"}
        run = Workflow(
            tmp_path, {"genotypes": "x.pgen", "phenotypes": phenotypes, "jobs": {"most": 3}}
        )
        jobs = run.attempt("--dry-run").stdout.split("\nrule ")[1:]
        asked = [
            (job.partition(":")[0], *re.findall(r"(?:mem_mb|runtime)=(\d+)", job))
            for job in jobs
            if not job.startswith("all:")
        ]
        return pd.DataFrame(asked).set_index(0).astype(int)

    small, large = requests(1000), requests(300_000)
    growth = large.groupby(0).max() / small.groupby(0).max()
    assert (
        growth.loc[["compress_part", "find_relatives", "rank_variants", "fit_model"]] > 1.1
    ).all(axis=None)
    assert (len(small.loc[["associate"]]), len(large.loc[["associate"]])) == (1, 3)


def test_numbers_keep_their_spelling_where_they_are_text(tmp_path):
    text = "title: 1.10\nclump: {distance: 1_000}\nsnp_sets: {2024_01: {}}\nseed: 1_0\n"
    (path := tmp_path / "config.yaml").write_text(text)
    config = set_up(yaml.safe_load(text), [path]).config
    assert (config.title, config.clump.distance, list(config.snp_sets), config.seed) == (
        "1.10",
        1000,
        ["2024_01"],
        10,
    )
    assert set_up({"title": 20240115}, [], ["title=2024_01_15"]).config.title == "2024_01_15"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"models": ["logistic"], "scores": ["boruta"]}, "boruta explains xgboost"),
        ({"named_models": {"any": {"method": "logistic"}}}, "the name any is taken"),
    ],
)
def test_methods_that_cannot_run_are_refused_at_once(given, message):
    with pytest.raises(InputError, match=message):
        parse_config(given)
