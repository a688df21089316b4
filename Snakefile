import sys

IS_MODULE = str(workflow.current_basedir) != str(workflow.basedir)
sys.path.insert(0, f"{workflow.current_basedir}/scripts")

from snplearn.methods.registry import FOLLOW_UPS, MODELS, RANKERS, SCORES, STUDIES
from snplearn.workflow.annotation import DOWNLOADS, given_files
from snplearn.workflow.code import code_of
from snplearn.workflow.forecast import forecast
from snplearn.workflow.inputs import DEMO_GENOTYPES, NEW_VARIANTS, ONTOLOGY, TYPED_APOE, WORK
from snplearn.workflow.jobs import Jobs
from snplearn.workflow.setup import set_up


include: "rules/common.smk"
include: "rules/demo.smk"
include: "rules/import.smk"
include: "rules/annotation.smk"
include: "rules/qc.smk"
include: "rules/methods.smk"
include: "rules/analyses.smk"
include: "rules/discover.smk"
include: "rules/report.smk"
include: "rules/new_people.smk"


rule all:
    default_target: True
    input:
        "results/check.txt",
        "results/splits.tsv",
        f"{WORK}/pools_checked",
        "results/models",
        "results/report.html",


rule check:
    input:
        "results/check.txt",
        plan.other_checks(),


rule compress:
    input:
        unpack(lazy(plan.imported)),


rule qc:
    input:
        expand(
            "results/qc/{table}",
            table=["samples.tsv", "variants.tsv.gz", "kinship.tsv", "pcs.tsv"],
        ),
        f"{WORK}/design.npy",


rule split:
    input:
        rules.qc.input,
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
        f"{WORK}/pools_checked",
        "results/models",
        "results/metrics.tsv",
        "results/classifier/comparisons.tsv",


rule discover:
    input:
        rules.split.input,
        f"{WORK}/pools_checked",
        "results/hits.tsv",
        expand("results/scores/{score}.tsv", score=plan.score_names),
        plan.follow_ups().values(),


rule predict:
    input:
        f"results/new_samples/{made_from_config(NEW_SAMPLES)}",
        plan.predict_outputs().values(),


rule family_risk:
    input:
        plan.family_tables(),
