rule measure_models:
    input:
        **PEOPLE,
        design=DESIGN,
        roles=ROLES,
        pcs=PCS,
        fits=own(fits_of),
    output:
        predictions=f"{OUT}/predictions.tsv.gz",
        metrics=report(f"{OUT}/metrics.tsv", **shown("Tables", {"table": "metrics"})),
        by_group=f"{OUT}/metrics_by_group.tsv",
        comparisons=f"{OUT}/classifier/comparisons.tsv",
        parts=f"{OUT}/classifier/parts.tsv",
        gain=f"{OUT}/classifier/gain.tsv",
        effect_sizes=f"{OUT}/classifier/effect_sizes.tsv",
    log:
        f"{LOGS}/measure_models.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("per_score"),
    params:
        **tracked(
            "measure",
            order=lambda config: [config.model_names, SNP_SETS],
            published=list(settings.outside.scores),
            prevalence=settings.association.prevalence or settings.predict.prevalence,
        ),
    script:
        "../scripts/measure.py"


rule assess_calls:
    input:
        **PEOPLE,
        fits=own(fits_of),
    output:
        **tables.call_tables(settings),
    log:
        f"{LOGS}/assess_calls.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("per_score"),
    params:
        **tracked(
            "assess_calls",
            cost_ratio=settings.cost_ratio,
            order=lambda config: [config.model_names, SNP_SETS],
        ),
    script:
        "../scripts/assess_calls.py"


rule regress_outcomes:
    input:
        phenotypes=PHENOTYPES,
        participants=PARTICIPANTS,
        pcs=PCS,
        variants=VARIANTS,
        snp_sets=[variants_of(name) for name in SNP_SETS],
        fits=own(lambda trait: jobs.fit_folders(trait, trait.config.model_names[:1], SNP_SETS)),
        explanations=own(
            lambda trait: jobs.explanation_folders(trait, plan.predicting_explainers(trait.config))
        ),
    output:
        slopes=f"{OUT}/traits/slopes.tsv",
        boxes=f"{OUT}/traits/boxes.tsv",
    log:
        f"{LOGS}/regress_outcomes.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked(
            "regress_outcomes",
            sheet=SHEET,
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
            of(wildcards),
            plan.side_selection(of(wildcards).config, wildcards.analysis),
            SNP_SETS[0],
        ),
    output:
        table=f"{OUT}/studies/{{analysis}}.tsv",
    log:
        f"{LOGS}/studies/{{analysis}}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **analysis_request(),
    params:
        task=lambda wildcards: plan.side_task(of(wildcards).config, wildcards.analysis),
    script:
        "../scripts/side_analysis.py"
