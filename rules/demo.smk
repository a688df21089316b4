if plan.is_demo:

    rule simulate:
        output:
            genotypes=DEMO_GENOTYPES,
            phenotypes="simulated/phenotypes.tsv",
            annotation=[settings["annotation"][key] for key in given_files(settings)],
            truth=["simulated/truth_variants.tsv", "simulated/truth_people.tsv"],
        log:
            "logs/simulate.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory("simulate"),
            runtime=minutes("simulate"),
        params:
            code=code_of("simulate"),
        script:
            "../scripts/simulate.py"
