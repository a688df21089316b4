from pathlib import Path

import pandas as pd

from snplearn.workflow.step import log, start_step
from snplearn.annotation.effect_tables import Header
from snplearn.annotation.scoring_files import read_score
from snplearn.core.tables import write_table
from snplearn.genotypes.lifting import read_chains
from snplearn.genotypes.store import Store
from snplearn.methods.published.model import score, weights_of
from snplearn.outside.facts import PublishedFacts

inputs = start_step(snakemake)
output = snakemake.output
header, variants = Header.of(Path(inputs.scoring_file)), pd.read_parquet(inputs.variants)
build = snakemake.params.build
by_call, used, total = read_score(header, variants, build, read_chains(inputs.chains, build))
by_call.rename(columns=str).to_parquet(output.weights)
PublishedFacts(notes=header.notes, used=used, total=total).save(output.facts)
log.info(f"{snakemake.wildcards.score}: {used:,} of its {total:,} variants are found.")

own, samples = variants.iloc[by_call.index], pd.read_parquet(inputs.samples)
ids = samples.loc[samples["reason"].isna(), "sample"].sort_values()
genotypes = Store(inputs.store).genotypes(ids).take(own["row"].to_numpy())
sums = score(weights_of(by_call, 2 * own["frequency"].to_numpy()), genotypes)
write_table(pd.DataFrame({"sample": ids, "sum": sums}), output.sums)
