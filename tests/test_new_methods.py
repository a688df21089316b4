"""A method is one new folder and one line of the registry. The folders are in new_methods/."""

import shutil

from snplearn.simulate.design import Design
from support import ROOT, Workflow, simulated_config
from test_design_rules import NOT_THE_WORKFLOW


def test_a_new_model_and_explainer_run_and_no_other_methods_job_does(tmp_path, monkeypatch):
    design = Design(people=400, variants=300, cohorts=1, e4_odds_ratio=8)
    config = simulated_config(
        design, tmp_path, models=["logistic"], scores=["netsnp"], splits={"count": 1}
    )
    config |= {"predict": {"genotypes": config["genotypes"]}, "netsnp": {"top": 20, "inputs": 5}}
    study = Workflow(tmp_path, config).run("all", "predict")
    jobs = [
        path
        for step in ("rank", "fit", "explain")
        for path in tmp_path.glob(f"logs/{step}/*/*/*.log")
    ]
    before = [path.stat().st_mtime_ns for path in jobs]
    assert len(jobs) == 5

    study.root = shutil.copytree(ROOT, tmp_path / "copy", ignore=NOT_THE_WORKFLOW)
    methods = shutil.copytree(
        ROOT / "tests/new_methods", study.root / "scripts/snplearn/methods", dirs_exist_ok=True
    )
    registry = methods / "registry.py"
    registry.write_text(
        registry.read_text().replace(
            "_NAMES = [\n", '_NAMES = [\n    "best_one",\n    "correlation",\n'
        )
    )
    monkeypatch.setenv("PYTHONPATH", str(study.root / "scripts"))
    assert study.pending("all", "predict") <= {"write_report"}

    study.config |= {
        "models": ["logistic", "best_one"],
        "scores": ["netsnp", "correlation"],
        "correlation": {"shown": 3},
    }
    study.config |= {"named_models": {"narrow": {"method": "logistic", "top": 1}}}
    study.run("all", "predict")
    assert [path.stat().st_mtime_ns for path in jobs] == before
    aucs = study.table("metrics.tsv").set_index("model")["auc"]
    assert aucs["narrow"] == aucs["best_one"] != aucs["logistic"]
    assert aucs["best_one"] > 0.65
    assert set(study.table("new_samples/predictions.tsv")["model"]) == set(aucs.index)
    assert study.table("scores/correlation.tsv")["variant"][0] == "19:44908684:T:C"
    assert "correlation" in set(study.table("hits.tsv")["method"])
    assert (study.results / "figures/correlation.png").exists()
    assert "The 3 strongest correlations" in study.report()
    assert "the dosage of the best variant" in study.report()
