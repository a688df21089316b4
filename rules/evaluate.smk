rule measure_models:
    input:
        **PEOPLE,
        design=DESIGN,
        roles=ROLES,
        fits=fits_of(MODEL_NAMES),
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
        **step_request("per_score"),
    params:
        **tracked("measure", order=[MODEL_NAMES, SNP_SETS]),
    script:
        "../scripts/measure.py"


rule compare_models:
    input:
        **PEOPLE,
        design=DESIGN,
        roles=ROLES,
        fits=fits_of(MODEL_NAMES),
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
        **step_request("per_score"),
    params:
        **tracked("compare_models", cost_ratio=settings.cost_ratio, order=[MODEL_NAMES, SNP_SETS]),
    script:
        "../scripts/compare_models.py"


rule regress_outcomes:
    input:
        phenotypes=PHENOTYPES,
        participants=PARTICIPANTS,
        pcs=PCS,
        variants=VARIANTS,
        snp_sets=[variants_of(name) for name in SNP_SETS],
        fits=fits_of(MODEL_NAMES[:1]),
        explanations=jobs.explanation_folders(setup, plan.predicting_explainers(settings)),
    output:
        slopes="results/traits/slopes.tsv",
        boxes="results/traits/boxes.tsv",
    log:
        "logs/regress_outcomes.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked(
            "regress_outcomes",
            sheet=phenotype_part(SheetSettings),
            outcomes=phenotypes and phenotypes.outcomes,
            snp_sets=SNP_SETS,
        ),
    script:
        "../scripts/regress_outcomes.py"


rule run_side_analysis:
    input:
        **STUDY,
        design=DESIGN,
        roles=ROLES,
        variant_genes=VARIANT_GENES,
        snp_set=variants_of(SNP_SETS[0]),
        ranking=lambda wildcards: ranking_for(
            plan.side_selection(settings, wildcards.analysis), SNP_SETS[0]
        ),
    output:
        table="results/studies/{analysis}.tsv",
    log:
        "logs/studies/{analysis}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **analysis_request(),
    params:
        task=lambda wildcards: plan.side_task(settings, wildcards.analysis),
    script:
        "../scripts/side_analysis.py"
