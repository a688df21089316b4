rule choose_variants:
    input:
        unpack(snp_set_inputs),
        variants=VARIANTS,
    output:
        places=f"{WORK}/snp_sets/{{snp_set}}.npy",
    log:
        "logs/snp_sets/{snp_set}.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("choose_variants", build=settings.build),
        filter=lambda wildcards: plan.snp_filter(settings, wildcards.snp_set),
        filter_version=lambda wildcards: repr(plan.snp_filter(settings, wildcards.snp_set)),
    script:
        "../scripts/choose_variants.py"


rule require_common:
    input:
        variants=VARIANTS,
        snp_sets=[variants_of(name) for name in SEARCHED],
    output:
        done=f"{WORK}/snp_sets/checked",
    log:
        "logs/require_common.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("require_common", snp_sets=SEARCHED, lowest=plan.lowest_mafs(settings)),
    script:
        "../scripts/require_common.py"


rule scan_variants:
    input:
        unpack(lambda wildcards: method_inputs(wildcards.ranker, wildcards.snp_set)),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(
            setup, wildcards.ranker, wildcards.snp_set, int(wildcards.step)
        ),
    output:
        folder=directory(f"{WORK}/scans/{{ranker}}/{{snp_set}}/{{step}}/{{shard}}"),
    log:
        "logs/scan/{ranker}/{snp_set}/{step}_{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **method_request("ranker"),
    params:
        task=lambda wildcards: plan.ranker_task(settings, "scan", wildcards.ranker),
    script:
        "../scripts/scan.py"


rule rank_variants:
    input:
        unpack(lambda wildcards: method_inputs(wildcards.ranker, wildcards.snp_set)),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(setup, wildcards.ranker, wildcards.snp_set),
    output:
        folder=directory(f"{WORK}/rankings/{{ranker}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/rank/{ranker}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **method_request("ranker"),
    params:
        task=lambda wildcards: plan.ranker_task(settings, "rank", wildcards.ranker),
    script:
        "../scripts/rank.py"


for name, table in tables.ranking_tables().items():

    rule:
        name:
            f"list_{name}"
        input:
            ranking=jobs.ranking_folders(setup, [name], [plan.EVERY_VARIANT]),
            variants=VARIANTS,
        output:
            table=table,
        log:
            f"logs/list_{name}.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("light"),
        params:
            **tracked("list_ranking"),
        script:
            "../scripts/list_ranking.py"


rule fit_model:
    input:
        unpack(lambda wildcards: method_inputs(wildcards.model, wildcards.snp_set)),
        **STUDY,
        roles=ROLES,
    output:
        folder=directory(f"{WORK}/fits/{{model}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/fit/{model}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.method_threads(setup, wildcards.model)
    resources:
        **method_request("model"),
    params:
        task=lambda wildcards: plan.model_task(settings, wildcards.model, wildcards.snp_set),
        build=settings.build,
    script:
        "../scripts/fit.py"


rule explain_variants:
    input:
        unpack(lambda wildcards: method_inputs(wildcards.explainer, wildcards.snp_set)),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(setup, wildcards.explainer, wildcards.snp_set),
    output:
        folder=directory(f"{WORK}/explanations/{{explainer}}/{{snp_set}}/{{shard}}"),
    log:
        "logs/explain/{explainer}/{snp_set}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.method_threads(setup, wildcards.explainer)
    resources:
        **method_request("explainer"),
    params:
        task=lambda wildcards: plan.explainer_task(settings, wildcards.explainer, wildcards.snp_set),
    script:
        "../scripts/explain.py"


for name in plan.explainers(settings):

    rule:
        name:
            f"summarise_{name}"
        input:
            explanations=jobs.explanation_folders(setup, [name]),
            variants=VARIANTS,
            variant_genes=VARIANT_GENES,
            participants=PARTICIPANTS,
        output:
            **tables.explainer_tables(name),
        log:
            f"logs/summarise_{name}.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("light"),
        params:
            **tracked("summarise", *method_code(name), explainer=name, snp_sets=SEARCHED),
        script:
            "../scripts/summarise.py"
