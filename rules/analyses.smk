rule compare_models:
    input:
        unpack(lazy(plan.cohort)),
        scores=lazy(plan.scores),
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
        mem_mb=memory(2000, 30),
        runtime=minutes(15, 0.1),
    params:
        cost_ratio=settings["cost_ratio"],
        code=code_of("compare_models"),
    script:
        "../scripts/compare_models.py"


rule regress_traits:
    input:
        unpack(lazy(plan.phenotype_file)),
        people=f"{WORK}/people.parquet",
        pcs="results/qc/pcs.tsv",
        scores=lazy(plan.scores),
        burdens=flat(plan.burdens()),
    output:
        slopes="results/traits/slopes.tsv",
        boxes="results/traits/boxes.tsv",
    log:
        "logs/regress_traits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000, 30),
        runtime=minutes(15),
    params:
        phenotypes=lazy(plan.section, "phenotypes", "file", "id", "onset_age", "pathology"),
        model=settings["models"][0],
        burdens=plan.burdens(),
        code=code_of("regress_traits"),
    script:
        "../scripts/regress_traits.py"


rule run_study:
    input:
        unpack(lazy(plan.study_inputs)),
    output:
        table="results/studies/{study}.tsv",
    log:
        "logs/studies/{study}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(4000, 1),
        runtime=minutes(60, 0.5),
    params:
        config=lazy(plan.study_config, "{study}"),
        code=lambda wildcards: code_of(
            "run_study", wildcards.study, *plan.study_methods(wildcards.study)
        ),
    script:
        "../scripts/run_study.py"
