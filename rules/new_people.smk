# Without a study, results/models is something that the user brought.
if "genotypes" in settings:

    rule publish_models:
        input:
            unpack(lazy(plan.cohort, covariates=False)),
            unpack(lazy(plan.store)),
            fits=lazy(plan.all_fits),
            loadings=f"{WORK}/loadings.parquet",
        output:
            models=directory("results/models"),
        log:
            "logs/publish_models.log",
        conda:
            ENVIRONMENT
        threads: THREADS
        resources:
            mem_mb=memory("publish_models"),
            runtime=minutes("publish_models"),
        params:
            code=code_of("publish_models"),
        script:
            "../scripts/publish_models.py"


rule list_new_variants:
    input:
        unpack(lazy(plan.new_sources)),
    output:
        variants=NEW_VARIANTS,
    log:
        "logs/list_new_variants.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("predict"),
        runtime=minutes("predict"),
    params:
        build=settings["build"],
        masks=settings["import"],
        code=code_of("list_new_variants"),
    script:
        "../scripts/list_new_variants.py"


rule check_overlap:
    input:
        unpack(lazy(plan.store)),
        new_variants=NEW_VARIANTS,
    output:
        table="results/qc/overlap.tsv",
    log:
        "logs/check_overlap.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("check_overlap"),
        runtime=minutes("check_overlap"),
    params:
        code=code_of("check_overlap"),
    script:
        "../scripts/check_overlap.py"


rule score_new_people:
    input:
        unpack(lazy(plan.predict_inputs)),
    output:
        touch(f"results/new_samples/{made_from_config(NEW_SAMPLES)}"),
        **plan.predict_outputs(),
    log:
        "logs/score_new_people.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("predict"),
        runtime=minutes("predict"),
    params:
        config=lazy(plan.predict_config),
        code=code_of("predict", *MODELS),
    script:
        "../scripts/predict.py"


rule assess_family:
    input:
        lazy(plan.needed_file, "family_risk.pedigree"),
    output:
        touch(f"results/family_risk/{made_from_config(FAMILY_RISK)}"),
        tables=expand("results/family_risk/{name}.tsv", name=["genotypes", "risk"]),
        figure="results/family_risk/risk.png",
        pdf="results/family_risk/risk.pdf",
    log:
        "logs/assess_family.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("assess_family"),
        runtime=minutes("assess_family"),
    params:
        settings=settings["family_risk"],
        code=code_of("family_risk"),
    script:
        "../scripts/family_risk.py"


rule validate_family_risk:
    input:
        lazy(plan.needed_file, "family_risk.validation"),
    output:
        touch(f"results/family_risk/{made_from_config(FAMILY_VALIDATION)}"),
        tables=expand(
            "results/family_risk/{name}.tsv",
            name=["validation", "validation_people", "calibration"],
        ),
        figure="results/family_risk/validation.png",
        pdf="results/family_risk/validation.pdf",
    log:
        "logs/validate_family_risk.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("validate_family_risk"),
        runtime=minutes("validate_family_risk"),
    params:
        settings=settings["family_risk"],
        code=code_of("family_validation"),
    script:
        "../scripts/family_validation.py"
