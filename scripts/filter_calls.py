import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.genotypes.lifting import read_chains
from snplearn.genotypes.store import Store
from snplearn.samples.call_counts import CallCounts
from snplearn.samples.clumping import clump
from snplearn.samples.losses import selective_typing, variants_lost, warn_of
from snplearn.samples.markers import choose_markers
from snplearn.samples.qc import CallFilter

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
store = Store(inputs.store)
if not inputs.first_pass:
    store.verify()
passes = map(CallCounts.load, (inputs.first_pass, inputs.second_pass))
qc = CallFilter(store, params.build, params.qc, threads).apply(
    pd.read_parquet(inputs.samples), *passes
)
variants = qc.kept_variants(params.build)
genotypes = store.genotypes(qc.samples.loc[qc.samples["reason"].isna(), "sample"].sort_values())
choose_markers(genotypes, variants, threads).to_parquet(output.markers)
if params.clump.enabled:
    leads = clump(
        genotypes,
        variants,
        params.clump,
        params.build,
        threads,
        read_chains(inputs.chains, params.build),
    )
    qc.variants.loc[variants.loc[~leads, "row"], "reason"] = "in LD with a kept variant"
    variants = variants[leads].reset_index(drop=True)

write_table(qc.variant_table(store.skipped()), output.table)
qc.samples.to_parquet(output.samples)
variants.to_parquet(output.variants)
qc.facts.save(output.facts)
warn_of(selective_typing(qc.facts), variants_lost(qc.variants))
