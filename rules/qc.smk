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
        mem_mb=memory("match_people"),
        runtime=minutes("match_people"),
    params:
        build=settings["build"],
        phenotypes=lazy(
            plan.section, "phenotypes", "file", "id", "status", "case", "control", "cohort", "sex"
        ),
        samples=settings["samples"],
        order=lambda _: list(plan.parts),
        code=code_of("match_people"),
    script:
        "../scripts/match_people.py"


rule filter_calls:
    input:
        unpack(lazy(plan.store)),
        people=f"{WORK}/matched.parquet",
        p_values=lambda _: plan.files(plan.section("clump", "p_values").values()),
    output:
        table="results/qc/variants.tsv.gz",
        facts=f"{WORK}/qc_facts.json",
        people=f"{WORK}/called.parquet",
        variants=f"{WORK}/variants.parquet",
        markers=f"{WORK}/markers.parquet",
    log:
        "logs/filter_calls.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("filter_calls"),
        runtime=minutes("filter_calls"),
    params:
        build=settings["build"],
        qc={key: value for key, value in settings["qc"].items() if key != "drop_ancestry_outliers"},
        clump=settings["clump"],
        order=lambda _: list(plan.parts),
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
        facts=f"{WORK}/kinship_facts.json",
    log:
        "logs/find_kin.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=memory("find_kin"),
        runtime=minutes("find_kin"),
    params:
        settings={
            "max_kinship": settings["splits"]["max_kinship"],
            "drop_outliers": settings["qc"]["drop_ancestry_outliers"],
        },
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
        mem_mb=memory("find_pcs"),
        runtime=minutes("find_pcs"),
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
        variants=f"{WORK}/variants.parquet",
        qc_facts=f"{WORK}/qc_facts.json",
    output:
        design=f"{WORK}/design.npy",
        facts=f"{WORK}/design_facts.json",
        covariates=f"{WORK}/covariates.parquet",
    log:
        "logs/make_design.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("make_design"),
        runtime=minutes("make_design"),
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
        mem_mb=memory("draw_splits"),
        runtime=minutes("draw_splits"),
    params:
        phenotypes=lazy(plan.section, "phenotypes", "file", "id"),
        splits=settings["splits"],
        seed=settings["seed"],
        code=code_of("draw_splits"),
    script:
        "../scripts/draw_splits.py"
