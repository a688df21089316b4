rule compare_models:
    input:
        unpack(lazy(plan.cohort)),
        fits=lazy(plan.all_fits),
        predictions="results/predictions.tsv.gz",
    output:
        comparisons="results/classifier/comparisons.tsv",
        parts="results/classifier/parts.tsv",
        quantiles="results/classifier/accuracy_by_quantile.tsv",
        predictive_values="results/classifier/predictive_values.tsv",
    log:
        "logs/compare_models.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("compare_models"),
        runtime=minutes("compare_models"),
    params:
        cost_ratio=settings["cost_ratio"],
        order=ORDER,
        code=code_of("compare_models"),
    script:
        "../scripts/compare_models.py"


rule regress_traits:
    input:
        unpack(lazy(plan.phenotype_file)),
        unpack(lazy(plan.burdens)),
        unpack(lazy(plan.pools, every=True)),
        variants=f"{WORK}/variants.parquet",
        people=f"{WORK}/people.parquet",
        pcs="results/qc/pcs.tsv",
        fits=lazy(plan.all_fits),
    output:
        slopes="results/traits/slopes.tsv",
        boxes="results/traits/boxes.tsv",
    log:
        "logs/regress_traits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("regress_traits"),
        runtime=minutes("regress_traits"),
    params:
        phenotypes=lazy(plan.section, "phenotypes", "file", "id", "onset_age", "pathology"),
        model=settings["models"][0],
        order=ORDER,
        code=code_of("regress_traits"),
    script:
        "../scripts/regress_traits.py"


rule run_study:
    input:
        unpack(lazy(plan.study_inputs, "{study}")),
    output:
        table="results/studies/{study}.tsv",
    log:
        "logs/studies/{study}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("{study}"),
        runtime=minutes("{study}"),
    params:
        config=lazy(plan.study_config, "{study}"),
        code=lambda wildcards: code_of(
            "run_study", wildcards.study, *plan.study_methods(wildcards.study)
        ),
    script:
        "../scripts/run_study.py"
