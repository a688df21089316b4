VALIDATES = settings.validates
NEW_FILES = dict(
    genotypes=NEW_GENOTYPES,
    phenotypes=brought(settings.predict.phenotypes and settings.predict.phenotypes.file),
    chains=CHAINS,
)
STUDY_TABLE = settings.predict.phenotypes and phenotypes
OWN_MODELS = plan.scores_own_models(settings)


# Without a study, results/models is something that the user brought.
if setup.parts:

    rule publish_models:
        input:
            participants=PARTICIPANTS,
            store=STORE,
            variants=VARIANTS,
            loadings=f"{WORK}/qc/loadings.parquet",
            fits=own(fits_of),
        output:
            models=directory(f"{OUT}/models"),
        log:
            f"{LOGS}/publish_models.log",
        conda:
            ENVIRONMENT
        threads: THREADS
        resources:
            **step_request("per_score"),
        params:
            **tracked("publish_models", exported=plan.exported_models),
        script:
            "../scripts/publish_models.py"


rule list_new_variants:
    input:
        **NEW_FILES,
        store=STORE,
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
        **tracked(
            "list_new_variants",
            build=settings.build,
            masks=settings.masks,
            settings=settings.predict.for_listing(),
            study=STUDY_TABLE,
        ),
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
        **NEW_FILES,
        models=(
            f"{OUT}/models"
            if OWN_MODELS
            else needed("predict.models", brought(settings.predict.models))
        ),
        consequences=[brought(path) for path in settings.predict.consequences],
        pedigree=brought(settings.family_risk.pedigree),
        incidence=brought(settings.family_risk.incidence),
        study_consequences=CONSEQUENCES,
        store=only_if(VALIDATES, STORE),
        participants=only_if(VALIDATES, PARTICIPANTS),
        markers=only_if(VALIDATES, MARKERS),
        hits=only_if(VALIDATES, f"{OUT}/hits.tsv"),
    output:
        touch(f"{tables.new_samples_folder(settings)}/{made_from_config(NEW_SAMPLES)}"),
        **tables.new_sample_tables(settings),
    log:
        f"{LOGS if OWN_MODELS else 'logs'}/score_new_people.log",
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
            study=STUDY_TABLE,
            family=settings.family_risk if settings.gives_risk_by_age else None,
            trait=bare_trait,
            validation=validation_settings,
            order=setup.new_genotypes,
        ),
    script:
        "../scripts/predict.py"
