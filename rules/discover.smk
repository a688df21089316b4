rule read_genes:
    input:
        unpack(lazy(plan.gene_sources)),
    output:
        genes=f"{WORK}/genes.parquet",
        known=f"{WORK}/known_genes.parquet",
    log:
        "logs/read_genes.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000),
        runtime=minutes(15),
    params:
        build=settings["build"],
        required="known_loci" in settings["annotation"],
        code=code_of("read_genes"),
    script:
        "../scripts/read_genes.py"


rule annotate_variants:
    input:
        variants=f"{WORK}/variants.parquet",
        genes=f"{WORK}/genes.parquet",
        known=f"{WORK}/known_genes.parquet",
    output:
        variant_genes=f"{WORK}/variant_genes.parquet",
    log:
        "logs/annotate_variants.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(1000, 10),
        runtime=minutes(15),
    params:
        code=code_of("annotate_variants"),
    script:
        "../scripts/annotate_variants.py"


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
