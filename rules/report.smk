rule write_report:
    input:
        **PEOPLE,
        **tables.optional_tables(settings),
        **{Path(table).stem: table for table in tables.ranking_tables().values()},
        design=DESIGN,
        roles=ROLES,
        variants=VARIANTS,
        genes=GENES,
        all_pcs=PCS,
        covariates=f"{WORK}/trait/covariates.parquet",
        qc_facts=f"{WORK}/qc/calls.json",
        kinship_facts=f"{WORK}/qc/kinship.json",
        design_facts=f"{WORK}/trait/design.json",
        sample_qc="results/qc/samples.tsv",
        variant_qc="results/qc/variants.tsv.gz",
        pcs="results/qc/pcs.tsv",
        gwas="results/association/gwas.tsv.gz",
        gwas_facts=f"{WORK}/trait/gwas.json",
        credible_sets="results/association/credible_sets.tsv",
        candidates="results/discovery/candidates.tsv.gz",
        families="results/discovery/families.tsv",
        regions="results/association/regions.tsv.gz",
        hits="results/hits.tsv",
        nominees="results/discovery/nominees.tsv.gz",
        recovery="results/discovery/recovery.tsv",
        pair_risks="results/discovery/pair_risks.tsv",
        power="results/discovery/power.tsv",
        predictions="results/predictions.tsv.gz",
        metrics="results/metrics.tsv",
        metrics_by_group="results/metrics_by_group.tsv",
        parts="results/classifier/parts.tsv",
        comparisons="results/classifier/comparisons.tsv",
        quantiles="results/classifier/accuracy_by_quantile.tsv",
        predictive_values="results/classifier/predictive_values.tsv",
    output:
        report=report(
            "results/report.html", caption=CAPTION, category="Report", labels={"file": "report"}
        ),
        figures=report(
            directory("results/figures"),
            patterns=["{name}.png"],
            caption=CAPTION,
            category="Figures",
            labels={"figure": "{name}"},
        ),
    log:
        "logs/write_report.log",
    conda:
        ENVIRONMENT
    resources:
        **step_request("report"),
    params:
        **tracked(
            "report", *presentation_code(), settings=plan.report_settings(settings, setup.notes)
        ),
    script:
        "../scripts/report.py"
