VALIDATION = settings.predict.phenotypes and ValidationSettings(
    phenotype_part(DesignSettings),
    settings.predict.phenotypes,
    settings.predict.absent,
    settings.pcs,
    settings.splits.max_kinship,
)

# Without a study, results/models is something that the user brought.
if setup.parts:

    rule publish_models:
        input:
            **PEOPLE,
            roles=ROLES,
            store=STORE,
            loadings=f"{WORK}/qc/loadings.parquet",
            fits=fits_of(MODEL_NAMES),
        output:
            models=directory("results/models"),
        log:
            "logs/publish_models.log",
        conda:
            ENVIRONMENT
        threads: THREADS
        resources:
            **step_request("per_score"),
        params:
            **tracked("publish_models", exported=plan.exported_models(settings)),
        script:
            "../scripts/publish_models.py"


rule list_new_variants:
    input:
        genotypes=NEW_GENOTYPES,
    output:
        variants=NEW_VARIANTS,
    log:
        "logs/list_new_variants.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("predict"),
    params:
        **tracked("list_new_variants", build=settings.build, masks=settings.masks),
    script:
        "../scripts/list_new_variants.py"


rule check_overlap:
    input:
        store=STORE,
        new_variants=NEW_VARIANTS,
    output:
        table=tables.OVERLAP,
    log:
        "logs/check_overlap.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("check_overlap"),
    script:
        "../scripts/check_overlap.py"


rule score_new_people:
    input:
        genotypes=NEW_GENOTYPES,
        models=needed("predict.models", brought(settings.predict.models)),
        phenotypes=brought(VALIDATION and VALIDATION.new.file),
        store=only_if(VALIDATION, STORE),
        participants=only_if(VALIDATION, PARTICIPANTS),
        markers=only_if(VALIDATION, MARKERS),
        hits=only_if(VALIDATION, "results/hits.tsv"),
    output:
        touch(f"results/new_samples/{made_from_config(NEW_SAMPLES)}"),
        **tables.new_sample_tables(settings),
    log:
        "logs/score_new_people.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("predict"),
    params:
        **tracked(
            "predict",
            *plan.scoring_code(settings),
            settings=settings.predict,
            masks=settings.masks,
            validation=VALIDATION,
            order=setup.new_genotypes,
        ),
    script:
        "../scripts/predict.py"
