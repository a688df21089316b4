rule define_trait:
    input:
        phenotypes=PHENOTYPES,
        samples=f"{WORK}/qc/samples.parquet",
        relatives=RELATIVES,
    output:
        table=f"{OUT}/qc/samples.tsv",
        participants=PARTICIPANTS,
    log:
        f"{LOGS}/define_trait.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("define_trait", trait=bare_trait),
    script:
        "../scripts/define_trait.py"


rule make_design:
    input:
        phenotypes=PHENOTYPES,
        participants=PARTICIPANTS,
        pcs=PCS,
        variants=VARIANTS,
        qc_facts=f"{WORK}/qc/calls.json",
    output:
        design=DESIGN,
        facts=f"{OWN}/trait/design.json",
        covariates=f"{OWN}/trait/covariates.parquet",
    log:
        f"{LOGS}/make_design.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("make_design", trait=lambda config: config.phenotypes and config.trait),
    script:
        "../scripts/make_design.py"


rule draw_splits:
    input:
        **PEOPLE,
        phenotypes=PHENOTYPES,
    output:
        table=f"{OUT}/splits.tsv",
        roles=ROLES,
        final=FINAL_PEOPLE,
    log:
        f"{LOGS}/draw_splits.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("per_score"),
    params:
        **tracked(
            "draw_splits",
            trait=bare_trait,
            splits=lambda config: config.splits,
            seed=settings.seed,
        ),
    script:
        "../scripts/draw_splits.py"
