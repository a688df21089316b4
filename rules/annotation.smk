rule download:
    output:
        file=f"{DOWNLOADS}/{{key}}",
    log:
        "logs/download/{key}.log",
    wildcard_constraints:
        key="|".join(plan.downloads) or "none",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("download"),
        runtime=minutes("download"),
    params:
        url=lazy(plan.downloads.get, "{key}"),
        code=code_of("download"),
    script:
        "../scripts/download.py"


rule read_genes:
    input:
        unpack(lazy(plan.gene_sources)),
    output:
        genes=f"{WORK}/genes.parquet",
        known=f"{WORK}/known_genes.parquet",
    log:
        "logs/read_genes.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("read_genes"),
        runtime=minutes("read_genes"),
    params:
        build=settings["build"],
        code=code_of("read_genes"),
    script:
        "../scripts/read_genes.py"


rule annotate_variants:
    input:
        variants=f"{WORK}/variants.parquet",
        genes=f"{WORK}/genes.parquet",
        known=f"{WORK}/known_genes.parquet",
    output:
        variant_genes=f"{WORK}/variant_genes.parquet",
    log:
        "logs/annotate_variants.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("annotate_variants"),
        runtime=minutes("annotate_variants"),
    params:
        code=code_of("annotate_variants"),
    script:
        "../scripts/annotate_variants.py"


rule read_ontology:
    input:
        obo=lazy(plan.needed_file, "annotation.ontology"),
        gaf=lazy(plan.needed_file, "annotation.gene_terms"),
    output:
        **ONTOLOGY,
    log:
        "logs/read_ontology.log",
    priority: 100
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("read_ontology"),
        runtime=minutes("read_ontology"),
    params:
        code=code_of("read_ontology"),
    script:
        "../scripts/read_ontology.py"
