rule screen_everyone:
    input:
        **STUDY,
        design=DESIGN,
        snp_set=f"{WORK}/snp_sets/{{snp_set}}.npy",
    output:
        dominance=f"{WORK}/screens/{{snp_set}}/dominance.npy",
        pairs=f"{WORK}/screens/{{snp_set}}/pairs.npy",
    log:
        "logs/screen_everyone/{snp_set}.log",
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
        gwas="results/association/gwas.tsv.gz",
        snp_sets=[variants_of(name) for name in SEARCHED],
        dominance=[f"{WORK}/screens/{name}/dominance.npy" for name in SHARED_NAMES.values()],
        pairs=[f"{WORK}/screens/{name}/pairs.npy" for name in SHARED_NAMES.values()],
        variant_genes=VARIANT_GENES,
        rankings=jobs.ranking_folders(setup, plan.rankers(settings), SEARCHED),
        fits=fits_of(MODEL_NAMES, SEARCHED),
        explanations=jobs.explanation_folders(setup, plan.explainers(settings)),
    output:
        hits=report(
            "results/hits.tsv", caption=CAPTION, category="Tables", labels={"table": "hits"}
        ),
        credible_sets="results/association/credible_sets.tsv",
        families="results/discovery/families.tsv",
        candidates="results/discovery/candidates.tsv.gz",
        nominees="results/discovery/nominees.tsv.gz",
        recovery="results/discovery/recovery.tsv",
        pair_risks="results/discovery/pair_risks.tsv",
        power="results/discovery/power.tsv",
    log:
        "logs/find_loci.log",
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
            methods=plan.nominators(settings),
            reference=plan.reference_ranker(),
        ),
    script:
        "../scripts/find_loci.py"


rule list_regions:
    input:
        **STUDY,
        variant_genes=VARIANT_GENES,
        genes=GENES,
        hits="results/hits.tsv",
        credible_sets="results/association/credible_sets.tsv",
        gwas="results/association/gwas.tsv.gz",
        tracks=tables.track_tables(settings).values(),
    output:
        table="results/association/regions.tsv.gz",
    log:
        "logs/list_regions.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("report"),
    params:
        **tracked("list_regions", tracks=list(tables.track_tables(settings))),
    script:
        "../scripts/list_regions.py"
