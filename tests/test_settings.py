"""Configs drawn from the schema, which between them hold every setting, run to the report."""

import numpy as np
import pandas as pd
import pytest

from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.workflow.reference import schema
from support import Workflow, read

DRAWS = 2
COVARIATES = ["flag", "copies", "age", "gaps", "kit", "sex", "switch", "same", "lopsided"]
# Values that the schema cannot give: for each draw, one that suits the study, or None for unset.
GIVEN = {
    "title": ["A title", None],
    "genotypes": ["g.vcf.gz"] * 2,
    "build": ["GRCh38", "other"],
    "phenotypes.file": ["people.csv"] * 2,
    "phenotypes.id": ["IID", "iid"],
    "phenotypes.status": ["diagnosis", None],
    "phenotypes.case": [["AD", "MCI"], None],
    "phenotypes.control": ["CN", None],
    "phenotypes.visit": [None, {"order": "age", "take": "first"}],
    "traits": [
        {},
        {
            "onset": {
                "time": "exit",
                "entry": "entry",
                "event": "diagnosis",
                "case": "AD",
                "control": "CN",
            }
        },
    ],
    "phenotypes.cohort": [["site", "flag"], None],
    "phenotypes.covariates": [COVARIATES[::2], COVARIATES[1::2]],
    "phenotypes.missing": [[-1, "unknown"], None],
    "phenotypes.sex": [None, "sex"],
    "phenotypes.onset_age": ["onset", None],
    "phenotypes.pathology": ["braak"] * 2,
    "phenotypes.apoe": ["typed", None],
    "named_models": [{"wide": {"method": "logistic", "top": 80}}, {}],
    "samples.keep": ["keep.txt", None],
    "samples.remove": [None, "remove.txt"],
    "qc.call_rate": [0.9, "auto"],
    "association.mixed_model": [True, False],
    "association.prevalence": [0.05, None],
    "clump.p_values": ["outside.tsv"] * 2,
    "splits.by": ["person"] * 2,
    "splits.column": [None, "role"],
    "splits.test_size": [90, None],
    "splits.train_size": [None, 120],
    "splits.max_kinship": [None, 0.2],
    "snp_sets": [
        {"some": {"exclude": ["apoe", "imputed"]}, "next": {"ranks": [2, 9]}},
        {"part": {"include": [f"{n}:1-250000000" for n in range(1, 21)]}},
    ],
    "annotation.genes": ["genes.gtf"] * 2,
    "annotation.known_loci": ["known_loci.txt", None],
    "annotation.ontology": ["ontology.obo"] * 2,
    "annotation.gene_terms": ["gene_terms.gaf"] * 2,
    "annotation.gene_sets": [None, "gene_sets.gmt"],
    "annotation.replication": ["outside.tsv", None],
    "predict.genotypes": ["g.vcf.gz"] * 2,
    "predict.min_overlap": [0.3, "auto"],
    "predict.build": ["GRCh38", None],
    "family_risk.pedigree": ["family.tsv", None],
    "family_risk.subject": ["me", None],
    "family_risk.score_ratio": [1.2, 1.5],
    "window_study.region": ["1:1-90000000"] * 2,
    "top_sweep.models": [["logistic", "forest"]] * 2,
    "gennet.batch": [[256]] * 2,
    "gene_tests.max_maf": [[0.05, 0.01], 0.02],
    "outside.summary_statistics": ["outside_gwas.tsv.gz", None],
    "outside.scores": [{}, {"Theirs": "score.txt"}],
    "device": ["cpu", "auto"],
}
# Each needs a server, a second study or many families, and has a test of its own.
ELSEWHERE = [
    "preset",
    "annotation.download",
    "annotation.urls",
    "annotation.chain",
    "annotation.consequences",
    "gene_tests.masks",
    "predict.consequences",
    "predict.models",
    "predict.phenotypes",
    "family_risk.validation",
    "family_risk.incidence",
]
SMALL = {
    "count": 2,
    "splits": 2,
    "most": 2,
    "draws": 2,
    "diseases": 2,
    "fewest_kept": 2,
    "epochs": 4,
    "rounds": 5,
}


def draw(rules, name, number, rng):
    """Numbers lie near their default, and are cut down for speed. Choices take turns."""
    if name in GIVEN or name in ELSEWHERE:
        return GIVEN.get(name, [None] * DRAWS)[number]
    if "properties" in rules:
        drawn = {
            key: draw(each, f"{name}.{key}".lstrip("."), number, rng)
            for key, each in rules["properties"].items()
        }
        return {
            key: value
            for key, value in drawn.items()
            if value is not None or f"{name}.{key}" == "splits.max_kinship"
        }
    default = rules["default"]
    if choices := [False, True] if isinstance(default, bool) else rules.get("enum"):
        return choices[(number + len(name) * ("select" not in name)) % len(choices)]
    if isinstance(default, list):
        return [draw(rules["items"] | {"default": each}, name, number, rng) for each in default[:2]]
    value = (default or 0.02) * rng.uniform(0.6, 1)
    if "integer" in str(rules):
        return int(np.clip(value, 1, SMALL.get(name.rpartition(".")[2], max(30, default // 10**5))))
    return float(value)


def drawn_config(number, seed):
    rng, rules = np.random.default_rng([seed, number]), schema()
    config = draw(
        rules
        | {
            "properties": {
                key: each
                for key, each in rules["properties"].items()
                if key not in ("models", "scores", "studies")
            }
        },
        "",
        number,
        rng,
    )
    for key in ("models", "scores", "studies"):
        names = np.random.default_rng(seed).permutation(rules["properties"][key]["items"]["enum"])
        config[key] = names[number::DRAWS].tolist()
    return config


def write_study(folder, rng):
    simulate(
        Design(
            people=300,
            variants=700,
            rare_share=0.1,
            cohorts=2,
            block_size=2,
            e4_odds_ratio=8,
            outside_people=9000,
        ),
        folder / "g.vcf.gz",
    )
    people, truth = read(folder / "phenotypes.tsv"), read(folder / "truth_variants.tsv")
    count = len(people)
    people = people.assign(
        exit=people["age"],
        entry=people["age"] - rng.uniform(1, 20, count),
        flag=rng.integers(2, size=count),
        copies=rng.integers(3, size=count),
        age=rng.normal(75, 6, count).round(1),
        gaps=np.where(rng.random(count) < 0.2, np.nan, rng.integers(2, size=count)),
        kit=rng.choice(["a", "B", "", "10"], count),
        switch=rng.random(count) < 0.5,
        same=1,
        lopsided=rng.exponential(size=count) * (rng.random(count) < 0.2),
        typed=rng.choice(["e3/e3", "34", "e2/e3", ""], count),
        role=rng.choice(["train", "train", "test"], count),
    )
    people.to_csv(folder / "people.csv", index=False)
    people["IID"][5:].to_csv(folder / "keep.txt", index=False)
    people["IID"][:5].to_csv(folder / "remove.txt", index=False, header=False)
    sites = truth["variant"].str.split(":", expand=True)
    sites = sites.set_axis(
        ["chromosome", "base_pair_location", "other_allele", "effect_allele"], axis=1
    )
    sites.assign(beta=truth["effect"], p_value=rng.random(len(truth))).to_csv(
        folder / "outside.tsv", sep="\t", index=False
    )
    sites = sites.rename(columns={"chromosome": "chr_name", "base_pair_location": "chr_position"})
    sites.assign(effect_weight=truth["effect"]).to_csv(folder / "score.txt", sep="\t", index=False)
    family = {
        "person": ["dad", "me"],
        "father": [0, "dad"],
        "mother": 0,
        "affected": [1, 0],
        "age": [70, 50],
    }
    pd.DataFrame(family).to_csv(folder / "family.tsv", sep="\t", index=False)


def run_drawn(folder, number, seed):
    write_study(folder, np.random.default_rng(seed))
    config = drawn_config(number, seed)
    study = Workflow(folder, config).run(
        "all", "predict", *["family_risk"] * ("pedigree" in config["family_risk"])
    )
    study = study.of_trait("onset") if config["traits"] else study
    assert set(study.table("metrics.tsv")["model"]) == {
        *config["models"],
        *config["named_models"],
        *config["outside"]["scores"],
    }
    assert study.table("new_samples/predictions.tsv")["score"].notna().all()
    assert "Methods, for a paper" in study.report()
    left_out = study.table("qc/samples.tsv")["reason"].head(5)
    assert set(left_out) == {
        "not in samples.keep" if "keep" in config["samples"] else "in samples.remove"
    }


@pytest.mark.parametrize("number", range(DRAWS))
def test_a_drawn_config_runs_to_the_report(tmp_path, number):
    run_drawn(tmp_path, number, seed=1)
