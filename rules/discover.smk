rule screen_everyone:
    input:
        **STUDY,
        design=DESIGN,
        snp_set=f"{WORK}/snp_sets/{{snp_set}}.npy",
        final_people=FINAL_PEOPLE,
        ranking=lambda wildcards: jobs.ranking_folders(
            of(wildcards), ["screen"], [wildcards.snp_set]
        ),
    output:
        dominance=f"{OWN}/screens/{{snp_set}}/dominance.npy",
        pairs=f"{OWN}/screens/{{snp_set}}/pairs.npy",
    log:
        f"{LOGS}/screen_everyone/{{snp_set}}.log",
    conda:
        ENVIRONMENT
    threads: jobs.threads_for(costs.step_cost(setup, "screen_everyone"))
    resources:
        **step_request("screen_everyone"),
    params:
        **tracked("screen_everyone", screen=settings.section("screen")),
    script:
        "../scripts/screen_everyone.py"


SHARED_NAMES = {name: plan.shared_name(settings, name) for name in SEARCHED}


rule find_loci:
    input:
        **STUDY,
        design=DESIGN,
        roles=ROLES,
        null_models=NULL_MODELS,
        gwas=f"{OUT}/association/gwas.tsv.gz",
        gene_results=GENE_RESULTS,
        snp_sets=[variants_of(name) for name in SEARCHED],
        dominance=[f"{OWN}/screens/{name}/dominance.npy" for name in SHARED_NAMES.values()],
        pairs=[f"{OWN}/screens/{name}/pairs.npy" for name in SHARED_NAMES.values()],
        variant_genes=VARIANT_GENES,
        rankings=own(
            lambda trait: jobs.ranking_folders(trait, plan.rankers(trait.config), SEARCHED)
        ),
        fits=own(lambda trait: fits_of(trait, SEARCHED)),
        explanations=own(
            lambda trait: jobs.explanation_folders(trait, plan.explainers(trait.config))
        ),
    output:
        hits=report(f"{OUT}/hits.tsv", **shown("Tables", {"table": "hits"})),
        credible_sets=f"{OUT}/association/credible_sets.tsv",
        families=f"{OUT}/discovery/families.tsv",
        candidates=f"{OUT}/discovery/candidates.tsv.gz",
        nominees=f"{OUT}/discovery/nominees.tsv.gz",
        recovery=f"{OUT}/discovery/recovery.tsv",
        pair_risks=f"{OUT}/discovery/pair_risks.tsv",
        power=f"{OUT}/discovery/power.tsv",
    log:
        f"{LOGS}/find_loci.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **step_request("find_loci"),
    params:
        **tracked(
            "find_loci",
            splits=plan.discovery_splits(settings),
            snp_sets=SHARED_NAMES,
            min_maf=settings.section("screen").min_maf,
            methods=plan.nominators,
            reference=plan.reference_ranker(),
        ),
    script:
        "../scripts/find_loci.py"


rule list_regions:
    input:
        **STUDY,
        variant_genes=VARIANT_GENES,
        genes=GENES,
        hits=f"{OUT}/hits.tsv",
        credible_sets=f"{OUT}/association/credible_sets.tsv",
        gwas=f"{OUT}/association/gwas.tsv.gz",
        tracks=own(lambda trait: list(tables.track_tables(trait.config).values())),
    output:
        table=f"{OUT}/association/regions.tsv.gz",
    log:
        f"{LOGS}/list_regions.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("report"),
    params:
        **tracked("list_regions", tracks=lambda config: list(tables.track_tables(config))),
    script:
        "../scripts/list_regions.py"
