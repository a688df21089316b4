MIXED_MODEL = settings.association.mixed_model
NULL_MODELS = only_if(MIXED_MODEL, f"{WORK}/trait/null_models.npz")
GWAS_SHARDS = jobs.shards(jobs.job_count(setup, costs.step_cost(setup, "associate")))


rule fit_mixed_model:
    input:
        **STUDY | {"relatives": ALL_RELATIVES},
        design=DESIGN,
    output:
        null_models=f"{WORK}/trait/null_models.npz",
        heritability=tables.HERITABILITY,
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
        **STUDY,
        design=DESIGN,
        null_models=NULL_MODELS,
    output:
        table=temp(f"{WORK}/gwas/{{shard}}.tsv.gz"),
        facts=temp(f"{WORK}/gwas/{{shard}}.json"),
    log:
        "logs/associate/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("associate", len(GWAS_SHARDS)),
    params:
        **tracked("associate", build=settings.build),
    script:
        "../scripts/associate.py"


rule join_gwas:
    input:
        tables=[f"{WORK}/gwas/{shard}.tsv.gz" for shard in GWAS_SHARDS],
        facts=f"{WORK}/gwas/{GWAS_SHARDS[0]}.json",
        design_facts=f"{WORK}/trait/design.json",
    output:
        table="results/association/gwas.tsv.gz",
        metadata="results/association/gwas.tsv.gz-meta.yaml",
        facts=f"{WORK}/trait/gwas.json",
    log:
        "logs/join_gwas.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("join_gwas", build=settings.build, trait=phenotypes and phenotypes.status),
    script:
        "../scripts/join_gwas.py"
