rule write_report:
    input:
        unpack(own(lambda trait: tables.optional_tables(trait.config))),
        **PEOPLE,
        design=DESIGN,
        roles=ROLES,
        variants=VARIANTS,
        genes=GENES,
        all_pcs=PCS,
        covariates=f"{OWN}/trait/covariates.parquet",
        qc_facts=f"{WORK}/qc/calls.json",
        kinship_facts=f"{WORK}/qc/kinship.json",
        design_facts=f"{OWN}/trait/design.json",
        sample_qc=f"{OUT}/qc/samples.tsv",
        variant_qc="results/qc/variants.tsv.gz",
        pcs="results/qc/pcs.tsv",
        gwas=f"{OUT}/association/gwas.tsv.gz",
        gwas_facts=f"{OWN}/trait/gwas.json",
        gene_facts=only_if(GENE_RESULTS, f"{OWN}/trait/genes.json"),
        credible_sets=f"{OUT}/association/credible_sets.tsv",
        candidates=f"{OUT}/discovery/candidates.tsv.gz",
        families=f"{OUT}/discovery/families.tsv",
        regions=f"{OUT}/association/regions.tsv.gz",
        hits=f"{OUT}/hits.tsv",
        nominees=f"{OUT}/discovery/nominees.tsv.gz",
        recovery=f"{OUT}/discovery/recovery.tsv",
        pair_risks=f"{OUT}/discovery/pair_risks.tsv",
        power=f"{OUT}/discovery/power.tsv",
        predictions=f"{OUT}/predictions.tsv.gz",
        metrics=f"{OUT}/metrics.tsv",
        metrics_by_group=f"{OUT}/metrics_by_group.tsv",
        gain=f"{OUT}/classifier/gain.tsv",
        effect_sizes=f"{OUT}/classifier/effect_sizes.tsv",
        outside_facts=own(
            lambda trait: only_if(
                trait.config.outside.summary_statistics,
                OUTSIDE_FACTS.replace("{trait}", trait.config.trait_names[0]),
            )
        ),
        published_facts=expand(PUBLISHED_FACTS, score=settings.outside.scores),
        parts=f"{OUT}/classifier/parts.tsv",
        comparisons=f"{OUT}/classifier/comparisons.tsv",
    output:
        report=report(f"{OUT}/report.html", **shown("Report", {"file": "report"})),
        figures=report(
            directory(f"{OUT}/figures"),
            **shown("Figures", {"figure": "{name}"}, patterns=["{name}.png"]),
        ),
        summary=f"{OWN}/trait/summary.json",
    log:
        f"{LOGS}/write_report.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.report_threads(setup)
    resources:
        **step_request("report"),
    params:
        **tracked(
            "report",
            *presentation_code(),
            settings=partial(plan.report_settings, notes=setup.notes),
        ),
    script:
        "../scripts/report.py"


if settings.traits:

    rule compare_traits:
        input:
            variants=VARIANTS,
            variant_genes=VARIANT_GENES,
            summaries=each_trait(f"{OWN}/trait/summary.json"),
            hits=each_trait(f"{OUT}/hits.tsv"),
            gwas=each_trait(f"{OUT}/association/gwas.tsv.gz"),
            reports=each_trait(f"{OUT}/report.html"),
        output:
            **tables.ACROSS_TRAITS,
            report=report(
                "results/report.html",
                caption=CAPTION,
                category="Report",
                labels={"file": "report"},
            ),
            figures=directory("results/figures"),
            summary=f"{WORK}/summary.json",
        log:
            "logs/compare_traits.log",
        conda:
            ENVIRONMENT
        resources:
            **step_request("report"),
        params:
            **tracked(
                "compare_traits",
                title=settings.title,
                names=list(settings.traits),
                snp_set=SEARCHED[0],
            ),
        script:
            "../scripts/compare_traits.py"
