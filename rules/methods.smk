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
        done=f"{OWN}/trait/checked",
    log:
        f"{LOGS}/require_common.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("require_common", snp_sets=SEARCHED, lowest=plan.lowest_mafs),
    script:
        "../scripts/require_common.py"


rule scan_variants:
    input:
        method_inputs("ranker"),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(
            of(wildcards), wildcards.ranker, wildcards.snp_set, int(wildcards.step)
        ),
    output:
        folder=directory(f"{OWN}/scans/{{ranker}}/{{snp_set}}/{{step}}/{{shard}}"),
    log:
        f"{LOGS}/scan/{{ranker}}/{{snp_set}}/{{step}}_{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **method_request("ranker"),
    params:
        task=lambda wildcards: plan.ranker_task(of(wildcards).config, "scan", wildcards.ranker),
    script:
        "../scripts/scan.py"


rule rank_variants:
    input:
        method_inputs("ranker"),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(
            of(wildcards), wildcards.ranker, wildcards.snp_set
        ),
    output:
        folder=directory(f"{OWN}/rankings/{{ranker}}/{{snp_set}}/{{shard}}"),
    log:
        f"{LOGS}/rank/{{ranker}}/{{snp_set}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **method_request("ranker"),
    params:
        task=lambda wildcards: plan.ranker_task(of(wildcards).config, "rank", wildcards.ranker),
    script:
        "../scripts/rank.py"


for name, table in tables.ranking_tables(settings, RANKERS).items():

    rule:
        name:
            f"list_{name}"
        input:
            ranking=own(
                partial(jobs.ranking_folders, rankers=[name], snp_sets=[plan.EVERY_VARIANT])
            ),
            variants=VARIANTS,
        output:
            table=table,
        log:
            f"{LOGS}/list_{name}.log",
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
        method_inputs("model"),
        **STUDY,
        roles=ROLES,
        earlier=lambda wildcards: jobs.fits_before(
            of(wildcards), wildcards.model, wildcards.snp_set, wildcards.shard
        ),
    output:
        folder=directory(f"{OWN}/fits/{{model}}/{{snp_set}}/{{shard}}"),
    log:
        f"{LOGS}/fit/{{model}}/{{snp_set}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.method_threads(of(wildcards), wildcards.model)
    resources:
        **method_request("model"),
    params:
        task=lambda wildcards: plan.model_task(
            of(wildcards).config, wildcards.model, wildcards.snp_set
        ),
        build=settings.build,
        masks=lambda wildcards: settings.masks,
    script:
        "../scripts/fit.py"


rule explain_variants:
    input:
        method_inputs("explainer"),
        **STUDY,
        roles=ROLES,
        scans=lambda wildcards: jobs.scan_folders(
            of(wildcards), wildcards.explainer, wildcards.snp_set
        ),
    output:
        folder=directory(f"{OWN}/explanations/{{explainer}}/{{snp_set}}/{{shard}}"),
    log:
        f"{LOGS}/explain/{{explainer}}/{{snp_set}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.method_threads(of(wildcards), wildcards.explainer)
    resources:
        **method_request("explainer"),
    params:
        task=lambda wildcards: plan.explainer_task(
            of(wildcards).config, wildcards.explainer, wildcards.snp_set
        ),
    script:
        "../scripts/explain.py"


for name in dict.fromkeys(
    name for trait in setup.each_trait for name in plan.explainers(trait.config)
):

    rule:
        name:
            f"summarise_{name}"
        input:
            explanations=own(partial(jobs.explanation_folders, explainers=[name])),
            variants=VARIANTS,
            variant_genes=VARIANT_GENES,
            participants=PARTICIPANTS,
        output:
            **tables.explainer_tables(settings, name),
        log:
            f"{LOGS}/summarise_{name}.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("light"),
        params:
            **tracked("summarise", *method_code(name), explainer=name, snp_sets=SEARCHED),
        script:
            "../scripts/summarise.py"
