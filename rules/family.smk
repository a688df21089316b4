rule assess_family:
    input:
        pedigree=needed("family_risk.pedigree", brought(settings.family_risk.pedigree)),
        incidence=brought(settings.family_risk.incidence),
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
        **step_request("light"),
    params:
        **tracked("family_risk", settings=settings.family_risk),
    script:
        "../scripts/family_risk.py"


rule validate_family_risk:
    input:
        families=needed("family_risk.validation", brought(settings.family_risk.validation)),
        incidence=brought(settings.family_risk.incidence),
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
        **step_request("light"),
    params:
        **tracked("family_validation", settings=settings.family_risk),
    script:
        "../scripts/family_validation.py"
