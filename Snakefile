import sys

sys.path.insert(0, f"{workflow.current_basedir}/scripts")

from snplearn.methods.registry import MODELS, RANKERS, SCORES, STUDIES
from snplearn.workflow.code import code_of
from snplearn.workflow.plan import DEMO_GENOTYPES, EVERY_VARIANT, WORK, Plan, flat


include: "rules/common.smk"
include: "rules/demo.smk"
include: "rules/import.smk"
include: "rules/qc.smk"
include: "rules/methods.smk"
include: "rules/analyses.smk"
include: "rules/discover.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        "results/check.txt",
        "results/splits.tsv",
        "results/report.html",


rule check:
    input:
        "results/check.txt",
        [f"{WORK}/genes.parquet"] if "genes" in settings["annotation"] else [],


rule compress:
    input:
        unpack(lazy(plan.store)),


rule qc:
    input:
        expand(
            "results/qc/{table}",
            table=["samples.tsv", "variants.tsv.gz", "kinship.tsv", "pcs.tsv"],
        ),


rule split:
    input:
        "results/check.txt",
        "results/splits.tsv",


rule rank:
    input:
        rules.split.input,
        "results/association/fisher_top.tsv",


rule gwas:
    input:
        "results/association/gwas.tsv.gz",


rule evaluate:
    input:
        rules.split.input,
        "results/metrics.tsv",
        "results/classifier/comparisons.tsv",


rule discover:
    input:
        rules.split.input,
        "results/hits.tsv",
        expand("results/scores/{score}.tsv", score=plan.score_names),
