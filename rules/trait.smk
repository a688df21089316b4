rule define_trait:
    input:
        phenotypes=PHENOTYPES,
        samples=f"{WORK}/qc/samples.parquet",
        relatives=RELATIVES,
    output:
        table="results/qc/samples.tsv",
        participants=PARTICIPANTS,
    log:
        "logs/define_trait.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("define_trait", trait=phenotype_part(TraitSettings)),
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
        facts=f"{WORK}/trait/design.json",
        covariates=f"{WORK}/trait/covariates.parquet",
    log:
        "logs/make_design.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("make_design", design=phenotype_part(DesignSettings)),
    script:
        "../scripts/make_design.py"


rule draw_splits:
    input:
        **PEOPLE,
        phenotypes=PHENOTYPES,
    output:
        table="results/splits.tsv",
        roles=ROLES,
    log:
        "logs/draw_splits.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("per_score"),
    params:
        **tracked(
            "draw_splits",
            sheet=phenotype_part(SheetSettings),
            splits=settings.splits,
            seed=settings.seed,
        ),
    script:
        "../scripts/draw_splits.py"
