# Nothing here knows the trait.


rule match_samples:
    input:
        genotypes=GENOTYPES,
        phenotypes=PHENOTYPES,
        lists=SAMPLE_LISTS,
    output:
        samples=f"{WORK}/qc/matched.parquet",
    log:
        "logs/match_samples.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked(
            "match_samples",
            build=settings.build,
            sheet=SHEET,
            lists=settings.samples,
            order=list(setup.parts),
        ),
    script:
        "../scripts/match_samples.py"


CALL_SETTINGS = dict(
    build=settings.build, qc=settings.qc.only(CallSettings), order=list(setup.parts)
)


rule count_calls:
    input:
        store=STORE,
        store_tables=STORE_TABLES,
        samples=f"{WORK}/qc/matched.parquet",
        first_pass=lambda wildcards: only_if(wildcards.step == "2", count_folders(1)),
    output:
        folder=directory(f"{WORK}/qc/counts/{{step}}/{{shard}}"),
    log:
        "logs/count_calls/{step}_{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("filter_calls"),
    params:
        **tracked("count_calls", **CALL_SETTINGS),
    script:
        "../scripts/count_calls.py"


rule filter_calls:
    input:
        first_pass=count_folders(1),
        second_pass=count_folders(2),
        store=STORE,
        store_tables=STORE_TABLES,
        samples=f"{WORK}/qc/matched.parquet",
        p_values=brought(settings.clump.p_values),
        chains=only_if(settings.clump.p_values, CHAINS),
    output:
        table="results/qc/variants.tsv.gz",
        samples=f"{WORK}/qc/called.parquet",
        variants=VARIANTS,
        markers=MARKERS,
        facts=f"{WORK}/qc/calls.json",
    log:
        "logs/filter_calls.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("filter_calls"),
    params:
        **tracked("filter_calls", clump=settings.clump, **CALL_SETTINGS),
    script:
        "../scripts/filter_calls.py"


rule search_kinship:
    input:
        store=STORE,
        samples=f"{WORK}/qc/called.parquet",
        markers=MARKERS,
    output:
        pairs=f"{WORK}/qc/pairs/{{shard}}.npy",
    log:
        "logs/search_kinship/{shard}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("find_relatives"),
    params:
        **tracked("search_kinship", max_kinship=settings.splits.max_kinship),
    script:
        "../scripts/search_kinship.py"


rule find_relatives:
    input:
        pairs=[f"{WORK}/qc/pairs/{each}.npy" for each in jobs.step_shards(setup, "find_relatives")],
        store=STORE,
        samples=f"{WORK}/qc/called.parquet",
        markers=MARKERS,
    output:
        relatives=RELATIVES,
        all_relatives=ALL_RELATIVES,
        samples=f"{WORK}/qc/samples.parquet",
        facts=f"{WORK}/qc/kinship.json",
    log:
        "logs/find_relatives.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("find_relatives"),
    params:
        **tracked(
            "find_relatives",
            max_kinship=settings.splits.max_kinship,
            drop_outliers=settings.qc.drop_ancestry_outliers,
        ),
    script:
        "../scripts/find_relatives.py"


rule find_pcs:
    input:
        store=STORE,
        samples=f"{WORK}/qc/samples.parquet",
        markers=MARKERS,
    output:
        table="results/qc/pcs.tsv",
        pcs=PCS,
        loadings=f"{WORK}/qc/loadings.parquet",
    log:
        "logs/find_pcs.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("find_pcs"),
    params:
        **tracked("find_pcs", pcs=settings.pcs),
    script:
        "../scripts/find_pcs.py"


# With one trait, `define_trait` writes this table with that trait in it.
if settings.traits:

    rule list_samples:
        input:
            samples=f"{WORK}/qc/samples.parquet",
        output:
            table="results/qc/samples.tsv",
        log:
            "logs/list_samples.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("light"),
        params:
            **tracked("list_samples"),
        script:
            "../scripts/list_samples.py"
