rule write_report:
    input:
        unpack(lazy(plan.cohort)),
        unpack(lazy(plan.optional_tables)),
        gwas="results/association/gwas.tsv.gz",
        regions="results/association/regions.tsv.gz",
        hits="results/hits.tsv",
        nominees="results/discovery/nominees.tsv.gz",
        recovery="results/discovery/recovery.tsv",
        pair_risks="results/discovery/pair_risks.tsv",
        parts="results/classifier/parts.tsv",
        power="results/discovery/power.tsv",
        comparisons="results/classifier/comparisons.tsv",
        quantiles="results/classifier/accuracy_by_quantile.tsv",
        predictive_values="results/classifier/predictive_values.tsv",
        variants=f"{WORK}/variants.parquet",
        covariates=f"{WORK}/covariates.parquet",
        facts=[f"{WORK}/{name}_facts.json" for name in ("qc", "kinship", "design")],
        sample_qc="results/qc/samples.tsv",
        variant_qc="results/qc/variants.tsv.gz",
        pcs="results/qc/pcs.tsv",
        fisher_top="results/association/fisher_top.tsv",
        predictions="results/predictions.tsv.gz",
        metrics="results/metrics.tsv",
        metrics_by_group="results/metrics_by_group.tsv",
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
        mem_mb=memory("write_report"),
        runtime=minutes("write_report"),
    params:
        config={
            key: value
            for key, value in settings.items()
            if key not in ("predict", "family_risk", "jobs")
        }
        | {"notes": plan.notes, "nominators": plan.other_nominators},
        code=code_of("report"),
    script:
        "../scripts/report.py"
