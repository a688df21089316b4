rule match_people:
    input:
        unpack(lazy(plan.people_sources)),
    output:
        people=f"{WORK}/matched.parquet",
    log:
        "logs/match_people.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000),
        runtime=minutes(15),
    params:
        build=settings["build"],
        phenotypes=lazy(
            plan.section, "phenotypes", "file", "id", "status", "case", "control", "cohort", "sex"
        ),
        samples=settings["samples"],
        code=code_of("match_people"),
    script:
        "../scripts/match_people.py"


rule filter_calls:
    input:
        unpack(lazy(plan.store)),
        people=f"{WORK}/matched.parquet",
        p_values=settings["clump"].get("p_values", []),
    output:
        table="results/qc/variants.tsv.gz",
        people=f"{WORK}/called.parquet",
        variants=f"{WORK}/variants.parquet",
        markers=f"{WORK}/markers.parquet",
    log:
        "logs/filter_calls.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(2000, 2),
        runtime=minutes(15, 0.02),
    params:
        build=settings["build"],
        qc=settings["qc"],
        clump=settings["clump"],
        code=code_of("filter_calls"),
    script:
        "../scripts/filter_calls.py"


rule find_kin:
    input:
        unpack(lazy(plan.store)),
        people=f"{WORK}/called.parquet",
        markers=f"{WORK}/markers.parquet",
    output:
        table="results/qc/samples.tsv",
        kinship="results/qc/kinship.tsv",
        people=f"{WORK}/people.parquet",
        note=f"{WORK}/kinship_note.txt",
    log:
        "logs/find_kin.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(2000, 0.5),
        runtime=minutes(15, 0.02),
    params:
        max_kinship=settings["splits"]["max_kinship"],
        code=code_of("find_kin"),
    script:
        "../scripts/find_kin.py"


rule find_pcs:
    input:
        unpack(lazy(plan.store)),
        people=f"{WORK}/people.parquet",
        markers=f"{WORK}/markers.parquet",
    output:
        pcs="results/qc/pcs.tsv",
        loadings=f"{WORK}/loadings.parquet",
    log:
        "logs/find_pcs.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory(2000),
        runtime=minutes(15, 0.01),
    params:
        pcs=settings["pcs"],
        code=code_of("find_pcs"),
    script:
        "../scripts/find_pcs.py"


rule make_design:
    input:
        unpack(lazy(plan.phenotype_file)),
        people=f"{WORK}/people.parquet",
        pcs="results/qc/pcs.tsv",
    output:
        design=f"{WORK}/design.npy",
        covariates=f"{WORK}/covariates.parquet",
    log:
        "logs/make_design.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000, 20),
        runtime=minutes(15),
    params:
        phenotypes=lazy(plan.section, "phenotypes", "file", "id", "status", "covariates"),
        code=code_of("make_design"),
    script:
        "../scripts/make_design.py"


rule draw_splits:
    input:
        unpack(lazy(plan.phenotype_file)),
        unpack(lazy(plan.cohort, splits=False, covariates=False)),
    output:
        table="results/splits.tsv",
        fates=f"{WORK}/fates.npy",
    log:
        "logs/draw_splits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000, 50),
        runtime=minutes(15),
    params:
        phenotypes=lazy(plan.section, "phenotypes", "file", "id"),
        splits=settings["splits"],
        seed=settings["seed"],
        code=code_of("draw_splits"),
    script:
        "../scripts/draw_splits.py"
