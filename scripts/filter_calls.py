import pandas as pd

from snplearn.cohort.clumping import clump
from snplearn.cohort.losses import selective_typing, variants_lost, warn_of
from snplearn.cohort.markers import choose_markers
from snplearn.cohort.qc import filter_calls
from snplearn.genotypes.store import Store
from snplearn.tables import write_facts, write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
store = Store(snakemake.input.store)
store.verify()
qc = filter_calls(
    store,
    pd.read_parquet(snakemake.input.people),
    build=snakemake.params.build,
    settings=snakemake.params.qc,
    threads=snakemake.threads,
)
variants = qc.kept_variants(snakemake.params.build)
kept = qc.people.loc[qc.people["reason"].isna(), "sample"].sort_values()
markers = choose_markers(store.genotypes(kept), variants, snakemake.threads)
if snakemake.params.clump["enabled"]:
    leads = clump(
        store.genotypes(kept),
        variants,
        snakemake.params.clump,
        snakemake.params.build,
        snakemake.threads,
    )
    qc.variants.loc[variants.loc[~leads, "row"], "reason"] = "in LD with a kept variant"
    variants = variants[leads].reset_index(drop=True)

write_table(qc.variant_table(store.skipped()), snakemake.output.table)
qc.people.to_parquet(snakemake.output.people)
variants.to_parquet(snakemake.output.variants)
markers.to_parquet(snakemake.output.markers)

write_facts(snakemake.output.facts, qc.facts)
warn_of(selective_typing(qc.facts), variants_lost(qc.variants))
