import sys

IS_MODULE = str(workflow.current_basedir) != str(workflow.basedir)
sys.path.insert(0, f"{workflow.current_basedir}/scripts")


include: "rules/common.smk"
include: "rules/demo.smk"
include: "rules/import.smk"
include: "rules/annotation.smk"
include: "rules/qc.smk"
include: "rules/trait.smk"
include: "rules/outside.smk"
include: "rules/methods.smk"
include: "rules/evaluate.smk"
include: "rules/association.smk"
include: "rules/genes.smk"
include: "rules/discover.smk"
include: "rules/follow_up.smk"
include: "rules/report.smk"
include: "rules/new_people.smk"
include: "rules/family.smk"


rule all:
    default_target: True
    input:
        "results/check.txt",
        "results/qc/samples.tsv",
        outputs(rules.require_common),
        each_trait(f"{OUT}/splits.tsv", f"{OUT}/models"),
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
        each_trait(DESIGN),


rule split:
    input:
        rules.qc.input,
        "results/check.txt",
        each_trait(f"{OUT}/splits.tsv"),


rule rank:
    input:
        rules.split.input,
        each_trait(lambda trait: tables.ranking_tables(trait.config).values()),


rule gwas:
    input:
        rules.join_gwas.output,
        only_if(MIXED_MODEL, rules.fit_mixed_model.output.heritability),


rule gene_tests:
    input:
        outputs(rules.find_genes),


rule evaluate:
    input:
        rules.split.input,
        outputs(rules.require_common),
        each_trait(f"{OUT}/models", f"{OUT}/metrics.tsv"),
        outputs(
            rules.assess_calls,
            [name for name in settings.trait_names if settings.of_trait(name).kind.has_cases],
        ),


rule discover:
    input:
        rules.split.input,
        rules.gwas.input,
        outputs(rules.require_common),
        outputs(rules.find_loci),
        each_trait(lambda trait: tables.discovery_tables(trait.config).values()),


rule predict:
    input:
        outputs(rules.score_new_people),


rule family_risk:
    input:
        only_if(
            settings.family_risk.pedigree or not settings.family_risk.validation,
            rules.assess_family.output,
        ),
        only_if(settings.family_risk.validation, rules.validate_family_risk.output),
