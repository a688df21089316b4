rule check_inputs:
    input:
        genotypes=GENOTYPES,
        phenotypes=PHENOTYPES,
        lists=SAMPLE_LISTS,
        chains=STUDY_CHAINS,
        consequences=CONSEQUENCES,
        gene_sets=brought(annotation.gene_sets),
        statistics=[
            brought(path) for path in (annotation.replication, settings.clump.p_values) if path
        ],
        outside=[
            brought(path)
            for trait in setup.each_trait
            if (path := trait.config.outside.summary_statistics)
        ],
        published=[brought(path) for path in settings.outside.scores.values()],
        new_genotypes=[brought(path) for path in setup.new_genotypes if settings.predict.phenotypes],
        new_phenotypes=brought(settings.predict.phenotypes and settings.predict.phenotypes.file),
    output:
        summary="results/check.txt",
    log:
        "logs/check_inputs.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        # With other_targets, dropping one from the config starts a run, which removes its results.
        **tracked(
            "check",
            build=settings.build,
            phenotypes=phenotypes,
            bgen_ref=settings.masks.bgen_ref,
            lists=settings.samples,
            traits=phenotypes
            and {
                name: (each.config.trait, each.config.splits)
                for name, each in zip(settings.trait_names, setup.each_trait)
            },
            seed=settings.seed,
            gene_tests=settings.gene_tests,
            has_gtf=bool(annotation.genes),
            new_phenotypes=settings.predict.phenotypes,
            forecast=forecast(setup),
            other_targets=[settings.predict, settings.family_risk],
        ),
    script:
        "../scripts/check.py"


rule encode_share:
    input:
        genotypes=lambda wildcards: brought(setup.parts[wildcards.part]),
        chains=STUDY_CHAINS,
    output:
        folder=temp(directory(f"{WORK}/shares/{{part}}/{{shard}}")),
    log:
        "logs/compress/{part}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("compress"),
    params:
        **tracked("encode_share", build=settings.build, masks=settings.masks),
    script:
        "../scripts/encode_share.py"


rule compress_part:
    input:
        shares=lambda wildcards: jobs.import_shares(setup, wildcards.part),
        genotypes=lambda wildcards: brought(setup.parts[wildcards.part]),
        chains=STUDY_CHAINS,
    output:
        pgen="results/genotypes/{part}.pgen",
        tables=multiext("results/genotypes/{part}", ".pvar", ".psam", ".skipped.tsv"),
    log:
        "logs/compress/{part}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.import_threads(setup, wildcards.part)
    resources:
        **step_request("compress"),
    params:
        **tracked(
            "compress",
            build=settings.build,
            masks=settings.masks,
            is_one_of_several=len(setup.parts) > 1,
        ),
    script:
        "../scripts/compress.py"


rule fill_apoe:
    input:
        store=needed("genotypes", IMPORTED),
        phenotypes=PHENOTYPES,
    output:
        pgen=TYPED_APOE,
        tables=multiext(TYPED_APOE.removesuffix(".pgen"), ".pvar", ".psam", ".skipped.tsv"),
        table=tables.TYPED_APOE,
    log:
        "logs/fill_apoe.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked(
            "fill_apoe",
            build=settings.build,
            sheet=SHEET,
            column=phenotypes and phenotypes.apoe,
            order=list(setup.parts),
        ),
    script:
        "../scripts/fill_apoe.py"
