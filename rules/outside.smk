rule weigh_outside:
    input:
        **STUDY,
        design=DESIGN,
        chains=CHAINS,
        statistics=own(lambda trait: brought(trait.config.outside.summary_statistics)),
    output:
        evidence=f"{OWN}/outside/evidence.safetensors",
        score=outside_score_of(plan.EVERY_VARIANT),
        table=tables.outside_tables(settings)["outside_variants"],
        facts=OUTSIDE_FACTS,
    log:
        f"{LOGS}/weigh_outside.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("weigh_outside"),
    params:
        **tracked("weigh_outside", build=settings.build, seed=settings.seed),
    script:
        "../scripts/weigh_outside.py"


rule narrow_outside:
    input:
        **STUDY,
        evidence=f"{OWN}/outside/evidence.safetensors",
        snp_set=f"{WORK}/snp_sets/{{snp_set}}.npy",
    output:
        score=OUTSIDE_SCORE,
    log:
        f"{LOGS}/narrow_outside/{{snp_set}}.log",
    wildcard_constraints:
        snp_set="[^/_][^/]*",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("weigh_outside"),
    params:
        **tracked("narrow_outside", seed=settings.seed),
    script:
        "../scripts/narrow_outside.py"


rule look_up_loci:
    input:
        variants=VARIANTS,
        variant_genes=VARIANT_GENES,
        outside=tables.outside_tables(settings)["outside_variants"],
        gwas=f"{OUT}/association/gwas.tsv.gz",
    output:
        table=tables.outside_tables(settings)["outside_loci"],
    log:
        f"{LOGS}/look_up_loci.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("look_up_loci"),
    script:
        "../scripts/look_up_loci.py"


rule read_published:
    input:
        store=STORE,
        variants=VARIANTS,
        samples=f"{WORK}/qc/samples.parquet",
        chains=CHAINS,
        scoring_file=lambda wildcards: brought(settings.outside.scores[wildcards.score]),
    output:
        weights=PUBLISHED,
        facts=PUBLISHED_FACTS,
        sums=tables.PUBLISHED_SUMS,
    log:
        "logs/read_published/{score}.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("read_consequences"),
    params:
        **tracked("read_published", build=settings.build),
    script:
        "../scripts/read_published.py"
