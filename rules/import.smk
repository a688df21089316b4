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
        mem_mb=memory(2000),
        runtime=minutes(15),
    params:
        config={
            key: settings.get(key) for key in ("build", "phenotypes", "samples", "splits", "seed")
        },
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
        mem_mb=memory(2000, 0.2),
        runtime=minutes(15, 0.02),
    params:
        build=settings["build"],
        masks=settings["import"],
        code=code_of("compress"),
    script:
        "../scripts/compress.py"
