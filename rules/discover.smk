GWAS_SHARDS = jobs.shards(jobs.job_count(setup, costs.step_cost(setup, "associate")))


rule associate:
    input:
        **STUDY,
        design=DESIGN,
    output:
        table=temp(f"{WORK}/gwas/{{shard}}.tsv.gz"),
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
        [f"{WORK}/gwas/{shard}.tsv.gz" for shard in GWAS_SHARDS],
    output:
        "results/association/gwas.tsv.gz",
    log:
        "logs/join_gwas.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    shell:
        "cat {input:q} >{output:q} 2>{log:q}"


rule confirm_hits:
    input:
        **STUDY,
        design=DESIGN,
        roles=ROLES,
        variant_genes=VARIANT_GENES,
        rankings=jobs.ranking_folders(setup, plan.rankers(settings), SEARCHED),
        fits=fits_of(MODEL_NAMES, SEARCHED),
        explanations=jobs.explanation_folders(setup, plan.explainers(settings)),
    output:
        hits=report(
            "results/hits.tsv", caption=CAPTION, category="Tables", labels={"table": "hits"}
        ),
        candidates="results/discovery/candidates.tsv.gz",
        nominees="results/discovery/nominees.tsv.gz",
        recovery="results/discovery/recovery.tsv",
        pair_risks="results/discovery/pair_risks.tsv",
        power="results/discovery/power.tsv",
    log:
        "logs/confirm_hits.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("confirm"),
    params:
        **tracked(
            "confirm",
            splits=plan.discovery_splits(settings),
            snp_sets={name: plan.shared_name(settings, name) for name in SEARCHED},
            methods=plan.nominators(settings),
            reference=plan.reference_ranker(),
        ),
    script:
        "../scripts/confirm.py"


rule list_regions:
    input:
        **STUDY,
        variant_genes=VARIANT_GENES,
        genes=GENES,
        hits="results/hits.tsv",
        gwas="results/association/gwas.tsv.gz",
        tracks=tables.track_tables(settings).values(),
    output:
        table="results/association/regions.tsv.gz",
    log:
        "logs/list_regions.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("report"),
    params:
        **tracked("list_regions", tracks=list(tables.track_tables(settings))),
    script:
        "../scripts/list_regions.py"
