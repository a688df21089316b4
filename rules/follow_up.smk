rule replicate_hits:
    input:
        hits=f"{OUT}/hits.tsv",
        variants=VARIANTS,
        statistics=needed("annotation.replication", brought(annotation.replication)),
        chains=CHAINS,
    output:
        table=f"{OUT}/biology/replication.tsv",
    log:
        f"{LOGS}/replicate_hits.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("find_loci"),
    params:
        **tracked("replicate", build=settings.build),
    script:
        "../scripts/replicate.py"


rule enrich_terms:
    input:
        hits=f"{OUT}/hits.tsv",
        variants=VARIANTS,
        variant_genes=needed("annotation.genes", VARIANT_GENES),
        gene_results=GENE_RESULTS,
        ontology=ONTOLOGY,
        snp_sets=[variants_of(name) for name in SEARCHED],
    output:
        table=f"{OUT}/biology/go_enrichment.tsv",
    log:
        f"{LOGS}/enrich_terms.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("find_loci"),
    params:
        **tracked("enrich_terms", snp_sets=SEARCHED),
    script:
        "../scripts/enrich_terms.py"


rule enrich_sets:
    input:
        hits=f"{OUT}/hits.tsv",
        variants=VARIANTS,
        genes=needed("annotation.genes", GENES),
        variant_genes=VARIANT_GENES,
        gene_results=GENE_RESULTS,
        gene_sets=needed("annotation.gene_sets", brought(annotation.gene_sets)),
        snp_sets=[variants_of(name) for name in SEARCHED],
    output:
        table=f"{OUT}/biology/set_enrichment.tsv",
    log:
        f"{LOGS}/enrich_sets.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("find_loci"),
    params:
        **tracked("enrich_sets", snp_sets=SEARCHED, seed=settings.seed),
    script:
        "../scripts/enrich_sets.py"


rule find_interactions:
    input:
        **STUDY,
        design=DESIGN,
        candidates=f"{OUT}/discovery/candidates.tsv.gz",
    output:
        table=f"{OUT}/scores/interactions.tsv",
    log:
        f"{LOGS}/find_interactions.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("find_loci"),
    params:
        **tracked("find_interactions", snp_sets=SEARCHED, top=settings.interactions.top),
    script:
        "../scripts/find_interactions.py"
