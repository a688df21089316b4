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
        mem_mb=memory(1000, 10),
        runtime=minutes(10),
    params:
        filters=lazy(plan.filters, "{pool}"),
        build=settings["build"],
        code=code_of("choose_pool"),
    script:
        "../scripts/choose_pool.py"


rule rank_variants:
    input:
        unpack(lazy(plan.method_inputs, "{ranker}", "{pool}")),
    output:
        ranking=f"{WORK}/rankings/{{ranker}}/{{pool}}.parquet",
    log:
        "logs/rank/{ranker}/{pool}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(3000, 1),
        runtime=minutes(30, 0.2),
    params:
        settings=lazy(settings.get, "{ranker}"),
        depth=lazy(plan.depth, "{ranker}"),
        plan=lazy(plan.ranker_job, "{ranker}"),
        code=lazy(code_of, "rank", "{ranker}"),
    script:
        "../scripts/rank.py"


rule list_fisher:
    input:
        ranking=f"{WORK}/rankings/fisher/{EVERY_VARIANT}.parquet",
        variants=f"{WORK}/variants.parquet",
    output:
        table="results/association/fisher_top.tsv",
    log:
        "logs/list_fisher.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(1000, 10),
        runtime=minutes(10),
    params:
        code=code_of("list_fisher"),
    script:
        "../scripts/list_fisher.py"


rule fit_model:
    input:
        unpack(lazy(plan.selected_inputs, "{model}", "{snp_set}")),
    output:
        models=directory("results/models/{model}/{snp_set}"),
        scores=f"{WORK}/scores/{{model}}/{{snp_set}}.parquet",
        importance=f"{WORK}/importance/{{model}}/{{snp_set}}.parquet",
    log:
        "logs/fit/{model}/{snp_set}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(4000, 1),
        runtime=minutes(60, 0.2),
    params:
        settings=lazy(settings.get, "{model}"),
        plan=lazy(plan.job, "{model}", "{snp_set}"),
        build=settings["build"],
        code=lazy(code_of, "fit", "{model}"),
    script:
        "../scripts/fit.py"


rule measure_models:
    input:
        unpack(lazy(plan.cohort)),
        scores=lazy(plan.scores),
    output:
        predictions="results/predictions.tsv.gz",
        metrics="results/metrics.tsv",
        by_group="results/metrics_by_group.tsv",
    log:
        "logs/measure_models.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000, 30),
        runtime=minutes(15, 0.1),
    params:
        code=code_of("measure"),
    script:
        "../scripts/measure.py"


rule associate:
    input:
        unpack(lazy(plan.study, splits=False)),
    output:
        table="results/association/gwas.tsv.gz",
    log:
        "logs/associate.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(3000, 2),
        runtime=minutes(30, 0.2),
    params:
        build=settings["build"],
        code=code_of("associate"),
    script:
        "../scripts/associate.py"
