rule assess_variants:
    input:
        unpack(lazy(plan.selected_inputs, "{score}", "{snp_set}")),
    output:
        tables=directory(f"{WORK}/assessed/{{score}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/assess/{score}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(4000, 1),
        runtime=minutes(60, 0.2),
    params:
        settings=lazy(settings.get, "{score}"),
        plan=lazy(plan.job, "{score}", "{snp_set}", "{shard}"),
        code=lazy(code_of, "assess", "{score}"),
    script:
        "../scripts/assess.py"


for name in plan.score_names:

    rule:
        name:
            f"list_{name}"
        input:
            unpack(lazy(plan.variant_genes)),
            variants=f"{WORK}/variants.parquet",
            people=f"{WORK}/people.parquet",
            shards=flat(plan.shards(name)),
        output:
            **plan.score_tables(name),
        log:
            f"logs/list_{name}.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(2000, 10),
            runtime=minutes(15),
        params:
            score=name,
            shards=plan.shards(name),
            code=code_of("list_score", name),
        script:
            "../scripts/list_score.py"


rule confirm_hits:
    input:
        unpack(lazy(plan.study)),
        unpack(lazy(plan.variant_genes)),
        nominators=flat(plan.nominators()),
    output:
        hits="results/hits.tsv",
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
        mem_mb=memory(3000, 1),
        runtime=minutes(60, 0.1),
    params:
        nominators=plan.nominators(),
        splits=plan.discovery_splits,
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
        mem_mb=memory(3000, 2),
        runtime=minutes(30, 0.1),
    params:
        plan=lazy(plan.follow_up_job, "{analysis}"),
        code=code_of("follow_up"),
    script:
        "../scripts/follow_up.py"
