# Each job here serves every trait.
MIXED_MODEL = settings.association.mixed_model
NULL_MODELS = only_if(MIXED_MODEL, f"{OWN}/trait/null_models.npz")
GWAS_SHARDS = jobs.shards(jobs.job_count(setup, costs.step_cost(setup, "associate")))
EVERY_STUDY = STUDY | dict(
    participants=each_trait(PARTICIPANTS),
    design=each_trait(DESIGN),
    design_facts=each_trait(f"{OWN}/trait/design.json"),
)


rule fit_mixed_model:
    input:
        **EVERY_STUDY | {"relatives": ALL_RELATIVES},
    output:
        null_models=each_trait(f"{OWN}/trait/null_models.npz"),
        heritability=each_trait(f"{OUT}/{tables.HERITABILITY}"),
    log:
        "logs/fit_mixed_model.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("fit_mixed_model"),
    params:
        **tracked("fit_mixed_model", prevalence=settings.association.prevalence),
    script:
        "../scripts/fit_mixed_model.py"


rule associate:
    input:
        **EVERY_STUDY,
        null_models=NULL_MODELS and each_trait(NULL_MODELS),
    output:
        tables=temp(each_trait(f"{OWN}/gwas/{{shard}}.tsv.gz")),
        facts=temp(each_trait(f"{OWN}/gwas/{{shard}}.json")),
    log:
        "logs/associate/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("associate"),
    params:
        **tracked("associate", build=settings.build),
    script:
        "../scripts/associate.py"


rule join_gwas:
    input:
        tables=[path for shard in GWAS_SHARDS for path in each_trait(f"{OWN}/gwas/{shard}.tsv.gz")],
        facts=each_trait(f"{OWN}/gwas/{GWAS_SHARDS[0]}.json"),
        design_facts=EVERY_STUDY["design_facts"],
    output:
        tables=each_trait(f"{OUT}/association/gwas.tsv.gz"),
        metadata=each_trait(f"{OUT}/association/gwas.tsv.gz-meta.yaml"),
        facts=each_trait(f"{OWN}/trait/gwas.json"),
    log:
        "logs/join_gwas.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked(
            "join_gwas",
            build=settings.build,
            traits=list(settings.traits) or [phenotypes and phenotypes.status],
        ),
    script:
        "../scripts/join_gwas.py"
