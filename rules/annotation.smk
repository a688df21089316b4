rule download:
    output:
        file=f"{DOWNLOADS}/{{key}}",
    log:
        "logs/download/{key}.log",
    wildcard_constraints:
        key="|".join(setup.downloads) or "none",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("download"),
        url=lambda wildcards: setup.downloads[wildcards.key],
    script:
        "../scripts/download.py"


rule read_genes:
    input:
        gtf=needed("annotation.genes", brought(annotation.genes)),
        known_loci=brought(annotation.known_loci),
    output:
        genes=f"{WORK}/annotation/genes.parquet",
        known=f"{WORK}/annotation/known_genes.parquet",
    log:
        "logs/read_genes.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("read_genes", build=settings.build),
    script:
        "../scripts/read_genes.py"


rule annotate_variants:
    input:
        variants=VARIANTS,
        genes=f"{WORK}/annotation/genes.parquet",
        known=f"{WORK}/annotation/known_genes.parquet",
    output:
        variant_genes=f"{WORK}/annotation/variant_genes.parquet",
    log:
        "logs/annotate_variants.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("annotate_variants"),
    script:
        "../scripts/annotate_variants.py"


rule read_ontology:
    input:
        obo=needed("annotation.ontology", brought(annotation.ontology)),
        gaf=needed("annotation.gene_terms", brought(annotation.gene_terms)),
    output:
        ontology=directory(ONTOLOGY),
    log:
        "logs/read_ontology.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        **step_request("light"),
    params:
        **tracked("read_ontology"),
    script:
        "../scripts/read_ontology.py"
