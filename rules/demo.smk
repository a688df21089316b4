if setup.is_demo:

    rule simulate:
        output:
            genotypes=DEMO_GENOTYPES,
            phenotypes=phenotypes.file,
            annotation=list(
                annotation.model_dump(
                    exclude={"urls", "download", "consequences"}, exclude_none=True
                ).values()
            ),
            outside="simulated/outside_gwas.tsv.gz",
            truth=["simulated/truth_variants.tsv", "simulated/truth_people.tsv"],
        log:
            "logs/simulate.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("light"),
        params:
            **tracked("simulate"),
        script:
            "../scripts/simulate.py"
