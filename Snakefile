import sys

IS_MODULE = str(workflow.current_basedir) != str(workflow.basedir)
sys.path.insert(0, f"{workflow.current_basedir}/scripts")


include: "rules/common.smk"
include: "rules/demo.smk"
include: "rules/import.smk"
include: "rules/annotation.smk"
include: "rules/qc.smk"
include: "rules/trait.smk"
include: "rules/methods.smk"
include: "rules/evaluate.smk"
include: "rules/association.smk"
include: "rules/discover.smk"
include: "rules/follow_up.smk"
include: "rules/report.smk"
include: "rules/new_people.smk"
include: "rules/family.smk"


rule all:
    default_target: True
    input:
        "results/check.txt",
        "results/splits.tsv",
        rules.require_common.output,
        "results/models",
        "results/report.html",


rule check:
    input:
        "results/check.txt",
        GENES,
        only_if(not annotation.lacking_for_ontology(), ONTOLOGY),
        only_if(settings.predict.genotypes, tables.OVERLAP),


rule compress:
    input:
        needed("genotypes", IMPORTED),
        STORE_TABLES,


rule qc:
    input:
        expand(
            "results/qc/{table}",
            table=["samples.tsv", "variants.tsv.gz", "kinship.tsv", "pcs.tsv"],
        ),
        DESIGN,


rule split:
    input:
        rules.qc.input,
        "results/check.txt",
        "results/splits.tsv",


rule rank:
    input:
        rules.split.input,
        tables.ranking_tables().values(),


rule gwas:
    input:
        rules.join_gwas.output,
        only_if(MIXED_MODEL, tables.HERITABILITY),


rule evaluate:
    input:
        rules.split.input,
        rules.require_common.output,
        "results/models",
        "results/metrics.tsv",
        "results/classifier/comparisons.tsv",


rule discover:
    input:
        rules.split.input,
        rules.require_common.output,
        rules.gwas.input,
        rules.find_loci.output,
        [tables.explainer_tables(name).values() for name in plan.explainers(settings)],
        tables.follow_up_tables(settings).values(),


rule predict:
    input:
        rules.score_new_people.output,


rule family_risk:
    input:
        only_if(
            settings.family_risk.pedigree or not settings.family_risk.validation,
            rules.assess_family.output,
        ),
        only_if(settings.family_risk.validation, rules.validate_family_risk.output),
