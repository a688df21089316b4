rule check_inputs:
    input:
        unpack(lazy(plan.people_sources)),
        unpack(lazy(plan.outside_tables)),
    output:
        summary="results/check.txt",
    log:
        "logs/check_inputs.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("check_inputs"),
        runtime=minutes("check_inputs"),
    params:
        config={
            key: settings.get(key)
            for key in (
                "build",
                "phenotypes",
                "samples",
                "splits",
                "seed",
                "predict",
                "family_risk",
            )
        },
        forecast=lambda wildcards: or_stop(forecast, plan),
        code=code_of("check"),
    script:
        "../scripts/check.py"


rule compress_part:
    input:
        unpack(lazy(plan.sources, "{part}")),
    output:
        pgen="results/genotypes/{part}.pgen",
        tables=multiext("results/genotypes/{part}", ".pvar", ".psam", ".skipped.tsv"),
    log:
        "logs/compress/{part}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("compress_part", "{part}"),
        runtime=minutes("compress_part", "{part}"),
    params:
        build=settings["build"],
        masks=settings["import"],
        code=code_of("compress"),
    script:
        "../scripts/compress.py"


rule fill_apoe:
    input:
        unpack(lazy(plan.imported)),
        unpack(lazy(plan.phenotype_file)),
    output:
        pgen=TYPED_APOE,
        tables=multiext(TYPED_APOE.removesuffix(".pgen"), ".pvar", ".psam", ".skipped.tsv"),
        table="results/qc/apoe.tsv",
    log:
        "logs/fill_apoe.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("fill_apoe"),
        runtime=minutes("fill_apoe"),
    params:
        build=settings["build"],
        phenotypes=lazy(plan.section, "phenotypes", "file", "id", "apoe"),
        order=lambda _: list(plan.parts),
        code=code_of("fill_apoe"),
    script:
        "../scripts/fill_apoe.py"
