rule read_consequences:
    input:
        consequences=needed("annotation.consequences", CONSEQUENCES),
        stored="results/qc/variants.tsv.gz",
        variants=VARIANTS,
        genes=GENES,
    output:
        table=GENE_VARIANTS,
    log:
        "logs/read_consequences.log",
    priority: 100
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("read_consequences"),
    params:
        **tracked("read_consequences", build=settings.build, settings=settings.gene_tests),
    script:
        "../scripts/read_consequences.py"


rule count_burdens:
    input:
        store=STORE,
        variants=VARIANTS,
        gene_variants=GENE_VARIANTS,
    output:
        folder=directory(BURDENS),
    log:
        "logs/count_burdens.log",
    conda:
        ENVIRONMENT
    threads: jobs.threads_for(costs.step_cost(setup, "find_genes"))
    resources:
        **step_request("find_genes"),
    params:
        **tracked("count_burdens", settings=settings.gene_tests),
    script:
        "../scripts/count_burdens.py"


rule find_genes:
    input:
        **STUDY | {"relatives": ALL_RELATIVES},
        design=DESIGN,
        null_models=NULL_MODELS,
        gwas=f"{OUT}/association/gwas.tsv.gz",
        gene_variants=only_if(CONSEQUENCES, GENE_VARIANTS),
        genes=only_if(not CONSEQUENCES, needed("annotation.consequences", GENES)),
    output:
        **tables.gene_tables(settings),
        facts=f"{OWN}/trait/genes.json",
    log:
        f"{LOGS}/find_genes.log",
    conda:
        ENVIRONMENT
    threads: jobs.threads_for(costs.step_cost(setup, "find_genes"))
    resources:
        **step_request("find_genes"),
    params:
        **tracked("find_genes", settings=settings.gene_tests),
    script:
        "../scripts/find_genes.py"
