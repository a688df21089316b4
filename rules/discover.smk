rule assess_variants:
    input:
        unpack(lazy(plan.selected_inputs, "{score}", "{snp_set}")),
    output:
        folder=directory(f"{WORK}/assessed/{{score}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/assess/{score}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("{score}"),
        runtime=minutes("{score}"),
    params:
        settings=lazy(settings.get, "{score}"),
        job=lazy(plan.job, "{score}", "{snp_set}"),
        code=lazy(code_of, "assess", "{score}"),
    script:
        "../scripts/assess.py"


for name in plan.score_names:

    rule:
        name:
            f"list_{name}"
        input:
            unpack(lazy(plan.score_inputs, name)),
            variants=f"{WORK}/variants.parquet",
            people=f"{WORK}/people.parquet",
        output:
            **plan.score_tables(name),
        log:
            f"logs/list_{name}.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory("list_score"),
            runtime=minutes("list_score"),
        params:
            score=name,
            order=ORDER[0],
            code=code_of("list_score", name),
        script:
            "../scripts/list_score.py"


rule confirm_hits:
    input:
        unpack(lazy(plan.study)),
        unpack(lazy(plan.variant_genes)),
        unpack(lazy(plan.nominators)),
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
        mem_mb=memory("confirm_hits"),
        runtime=minutes("confirm_hits"),
    params:
        splits=plan.discovery_splits,
        order=ORDER,
        code=code_of("confirm"),
    script:
        "../scripts/confirm.py"


rule follow_up:
    input:
        unpack(lazy(plan.follow_up_inputs, "{analysis}")),
        hits="results/hits.tsv",
        candidates="results/discovery/candidates.tsv.gz",
    output:
        table="results/{folder}/{analysis}.tsv",
    log:
        "logs/{folder}/{analysis}.log",
    wildcard_constraints:
        folder="biology|scores",
        analysis="|".join(FOLLOW_UPS),
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("follow_up"),
        runtime=minutes("follow_up"),
    params:
        plan=lazy(plan.follow_up_config, "{analysis}"),
        order=ORDER,
        code=code_of("follow_up"),
    script:
        "../scripts/follow_up.py"


rule list_regions:
    input:
        unpack(lazy(plan.locus_inputs)),
        hits="results/hits.tsv",
        gwas="results/association/gwas.tsv.gz",
    output:
        table="results/association/regions.tsv.gz",
    log:
        "logs/list_regions.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("list_regions"),
        runtime=minutes("list_regions"),
    params:
        code=code_of("list_regions"),
    script:
        "../scripts/list_regions.py"
