from snplearn.cohort.study import Study
from snplearn.discovery.discover import discover
from snplearn.methods.running import by_snp_set
from snplearn.methods.shards import read_importance
from snplearn.tables import write_table
from snplearn.workflow.nesting import nested
from snplearn.workflow.step import start_step

start_step(snakemake)
study = Study.load(dict(snakemake.input))
splits = min(snakemake.params.splits, len(study.cohort.splits))
found = {
    snp_set: discover(
        study,
        {name: read_importance(folders) for name, folders in sources.items()},
        splits,
        snakemake.threads,
    )
    for snp_set, sources in nested("nominators", dict(snakemake.input)).items()
}
for name, path in snakemake.output.items():
    write_table(by_snp_set({snp_set: each[name] for snp_set, each in found.items()}), path)
