rule choose_pool:
    input:
        unpack(lazy(plan.pool_sources, "{pool}")),
        variants=f"{WORK}/variants.parquet",
    output:
        pool=f"{WORK}/pools/{{pool}}.npy",
    log:
        "logs/pools/{pool}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("choose_pool"),
        runtime=minutes("choose_pool"),
    params:
        filters=lazy(plan.filters, "{pool}"),
        build=settings["build"],
        code=code_of("choose_pool"),
    script:
        "../scripts/choose_pool.py"


rule check_pools:
    input:
        unpack(lazy(plan.pools)),
        variants=f"{WORK}/variants.parquet",
    output:
        done=f"{WORK}/pools_checked",
    log:
        "logs/check_pools.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("check_pools"),
        runtime=minutes("check_pools"),
    params:
        floors=plan.floors(),
        code=code_of("check_pools"),
    script:
        "../scripts/check_pools.py"


rule scan_variants:
    input:
        unpack(lazy(plan.ranker_inputs, "{ranker}", "{pool}", "{step}")),
    output:
        folder=directory(f"{WORK}/scans/{{ranker}}/{{pool}}/{{step}}/{{shard}}"),
    log:
        "logs/scan/{ranker}/{pool}/{step}_{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("{ranker}"),
        runtime=minutes("{ranker}"),
    params:
        settings=lazy(settings.get, "{ranker}"),
        job=lazy(plan.job, "{ranker}"),
        code=lazy(code_of, "scan", "{ranker}"),
    script:
        "../scripts/scan.py"


rule rank_variants:
    input:
        unpack(lazy(plan.ranker_inputs, "{ranker}", "{pool}")),
    output:
        folder=directory(f"{WORK}/rankings/{{ranker}}/{{pool}}/{{shard}}"),
    log:
        "logs/rank/{ranker}/{pool}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("{ranker}"),
        runtime=minutes("{ranker}"),
    params:
        settings=lazy(settings.get, "{ranker}"),
        depth=lazy(plan.depth, "{ranker}"),
        job=lazy(plan.job, "{ranker}"),
        code=lazy(code_of, "rank", "{ranker}"),
    script:
        "../scripts/rank.py"


rule list_fisher:
    input:
        ranking=lazy(plan.ranking, "fisher"),
        variants=f"{WORK}/variants.parquet",
    output:
        table="results/association/fisher_top.tsv",
    log:
        "logs/list_fisher.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("list_fisher"),
        runtime=minutes("list_fisher"),
    params:
        code=code_of("list_fisher"),
    script:
        "../scripts/list_fisher.py"


rule fit_model:
    input:
        unpack(lazy(plan.selected_inputs, "{model}", "{snp_set}")),
    output:
        folder=directory(f"{WORK}/fits/{{model}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/fit/{model}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("{model}"),
        runtime=minutes("{model}"),
    params:
        settings=lazy(settings.get, "{model}"),
        job=lazy(plan.job, "{model}", "{snp_set}"),
        build=settings["build"],
        code=lazy(code_of, "fit", "{model}"),
    script:
        "../scripts/fit.py"


rule measure_models:
    input:
        unpack(lazy(plan.cohort)),
        fits=lazy(plan.all_fits),
    output:
        predictions="results/predictions.tsv.gz",
        metrics=report(
            "results/metrics.tsv", caption=CAPTION, category="Tables", labels={"table": "metrics"}
        ),
        by_group="results/metrics_by_group.tsv",
    log:
        "logs/measure_models.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("measure_models"),
        runtime=minutes("measure_models"),
    params:
        order=ORDER,
        code=code_of("measure"),
    script:
        "../scripts/measure.py"


rule associate:
    input:
        unpack(lazy(plan.study, splits=False)),
    output:
        table=temp(f"{WORK}/gwas/{{shard}}.tsv.gz"),
    log:
        "logs/associate/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("associate"),
        runtime=minutes("associate"),
    params:
        build=settings["build"],
        code=code_of("associate"),
    script:
        "../scripts/associate.py"


rule join_gwas:
    input:
        lambda wildcards: [f"{shard}.tsv.gz" for shard in plan.shards("gwas", "associate")],
    output:
        "results/association/gwas.tsv.gz",
    log:
        "logs/join_gwas.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
        runtime=minutes("join_gwas"),
    shell:
        "cat {input:q} >{output:q} 2>{log:q}"
