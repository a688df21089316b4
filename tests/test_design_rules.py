"""Test people teach nothing, and the same inputs give the same tables: for every method."""

import copy
import shutil

import numpy as np
import pandas as pd
import pytest

from snplearn.genotypes.store import Store
from snplearn.methods.registry import METHODS, MODELS
from snplearn.simulate.design import Design
from snplearn.simulate.writers import write_bed
from snplearn.workflow.config import SCORES
from support import Workflow, read, simulated_annotation, simulated_config

QUICK = {"xgboost": {"draws": 3, "top": 100}, "forest": {"trees": 20}, "boruta": {"rounds": 8}}
QUICK |= {"swat": {"fewest_kept": 1, "window": 20}, "cnn": {"top": 100}, "gennet": {"epochs": 10}}
# The compiled kernels are copied too.
NOT_THE_WORKFLOW = shutil.ignore_patterns(".*", "tests", "docs", "demo", "bench")


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    design = Design(people=600, variants=1400, block_size=2, cohorts=2, duplicates=0, siblings=20)
    config = simulated_config(
        design, folder, models=MODELS, splits={"column": "role"}, pcs=3, **QUICK
    )
    config |= {"annotation": simulated_annotation(folder), "scores": SCORES}
    phenotypes = read(folder / "phenotypes.tsv")
    phenotypes["role"] = np.where(phenotypes.index % 3, "train", "test")
    phenotypes.to_csv(folder / "phenotypes.tsv", sep="\t", index=False)
    return Workflow(folder, config).run()


def learnt(workflow):
    """Every file that holds something that a split has learnt, by name."""
    folders = ["models/*", "work/fits", "work/explanations"]
    paths = [path for name in folders for path in workflow.results.glob(f"{name}/**/*.*")]
    found = {
        str(path.relative_to(workflow.results)): path.read_bytes()
        for path in paths
        if path.stem not in ("final", "controls", "sampled", "manifest", "pgs_catalog.txt")
    }
    for path in [
        *workflow.results.glob("work/rankings/**/*.units"),
        *workflow.results.glob("work/scans/**/*.parquet"),
    ]:
        found[str(path.relative_to(workflow.results))] = (
            pd.read_parquet(path).query("split == 1").to_json()
        )
    return found


def test_the_status_of_test_people_changes_no_ranking_model_or_score(baseline, tmp_path, rng):
    phenotypes = read(baseline.folder / "phenotypes.tsv")
    tested = phenotypes["role"] == "test"
    phenotypes.loc[tested, "diagnosis"] = rng.choice(["AD", "CN"], tested.sum(), p=[0.9, 0.1])
    phenotypes.to_csv(tmp_path / "changed.tsv", sep="\t", index=False)
    config = copy.deepcopy(baseline.config)
    config["phenotypes"]["file"] = "changed.tsv"
    changed = Workflow(tmp_path, config).run(
        "results/models", "results/hits.tsv", "results/metrics.tsv"
    )

    expected, found = learnt(baseline), learnt(changed)
    assert all(any(f"/{method}/" in name for name in expected) for method in METHODS)
    assert [name for name in expected if found[name] != expected[name]] == []
    before, after = (run.table("predictions.tsv.gz") for run in (baseline, changed))
    assert before["score"].equals(after["score"])
    assert not before["status"].equals(after["status"])
    for model in MODELS:  # whose final fit does learn from them
        path = f"models/{model}/all/final.safetensors"
        assert (baseline.results / path).read_bytes() != (changed.results / path).read_bytes()


def test_threads_sharding_and_order_change_no_table(baseline, tmp_path, rng):
    store = Store([baseline.results / "genotypes" / "genotypes.pgen"])
    for part, rows in enumerate(np.array_split(np.arange(len(store.variants)), 2)):
        samples = (rng.permutation(store.samples) if part else store.samples).tolist()
        chunk = store.variants.iloc[rows], store.genotypes(samples).calls(rows)
        write_bed(tmp_path / f"part{part}.bed", samples, [chunk])
    read(baseline.folder / "phenotypes.tsv")[::-1].to_csv(tmp_path / "people.csv", index=False)
    config = copy.deepcopy(baseline.config) | {"genotypes": "part*.bed"}
    config["phenotypes"]["file"] = "people.csv"
    again = Workflow(tmp_path, config).run(
        "rank", "evaluate", "discover", "results/association/regions.tsv.gz", cores=1
    )

    tables = [path.relative_to(baseline.results) for path in baseline.results.rglob("*.tsv*")]
    tables = [name for name in tables if name.parts[0] != "genotypes"]
    assert len(tables) >= 9
    for name in tables:
        pd.testing.assert_frame_equal(again.table(name), baseline.table(name), obj=str(name))
    assert set(again.table("metrics.tsv")["model"]) == set(MODELS)


AFTER_FITS = {"fit_model", "measure_models", "write_report"}


@pytest.mark.parametrize(
    ("edit", "rerun", "spared"),
    [
        ({}, set(), None),
        ({"title": "new"}, {"write_report"}, None),
        (
            {"mlp": {"top": 20}},
            AFTER_FITS,
            {"explain_variants", "rank_variants", "draw_splits", "find_pcs"},
        ),
        ({"pcs": 2}, {"find_pcs", *AFTER_FITS}, {"find_relatives", "draw_splits", "list_fisher"}),
        (
            {"seed": 2},
            {"draw_splits", "rank_variants", *AFTER_FITS},
            {"find_relatives", "find_pcs"},
        ),
        (
            {"phenotypes": {"case": "CN", "control": "AD"}},
            {"define_trait", *AFTER_FITS},
            {"match_samples", "filter_calls", "find_relatives", "find_pcs"},
        ),
        ({"qc": {"hwe": 0.001}}, {"filter_calls", *AFTER_FITS}, {"match_samples"}),
        ({"phenotypes": {"covariates": []}}, {"make_design"}, {"filter_calls", "list_fisher"}),
    ],
)
def test_a_config_edit_reruns_only_what_depends_on_it(baseline, edit, rerun, spared):
    config = copy.deepcopy(baseline.config)
    for key, value in edit.items():
        config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
    pending = Workflow(baseline.folder, config).pending()
    if spared is None:
        assert pending == rerun
    else:
        assert pending >= rerun
        assert not pending & {"compress_part", *spared}


@pytest.mark.parametrize(
    "edited", ["scripts/snplearn/methods/swat/figure.py", "resources/report/report.css"]
)
def test_a_library_edit_reruns_only_the_steps_that_use_it(baseline, tmp_path, edited):
    root = shutil.copytree(baseline.root, tmp_path / "copy", ignore=NOT_THE_WORKFLOW)
    with open(root / edited, "a") as file:
        file.write("\n")
    assert Workflow(baseline.folder, baseline.config, root).pending() == {"write_report"}


def test_a_step_that_lacks_an_input_fails(baseline, tmp_path):
    root = shutil.copytree(baseline.root, tmp_path / "copy", ignore=NOT_THE_WORKFLOW)
    rules = root / "rules/common.smk"
    rules.write_text(rules.read_text().replace(", variants=VARIANTS)", ")", 1))
    done = Workflow(
        shutil.copytree(baseline.folder, tmp_path / "study"), baseline.config, root
    ).attempt("gwas")
    assert done.returncode
    assert "no attribute 'variants'" in done.stdout
