from snplearn.cohort.study import kept_people, load_variants
from snplearn.methods import registry
from snplearn.methods.running import by_snp_set
from snplearn.methods.shards import read_tables
from snplearn.tables import write_table
from snplearn.workflow.nesting import nested
from snplearn.workflow.step import start_step

start_step(snakemake)
variants, people = load_variants(dict(snakemake.input)), kept_people(snakemake.input.people)
method = registry.load(snakemake.params.score)
summaries = {
    snp_set: method.summarise(read_tables(folders), variants, people)
    for snp_set, folders in nested("assessed", dict(snakemake.input)).items()
}
for name, path in snakemake.output.items():
    write_table(by_snp_set({snp_set: each[name] for snp_set, each in summaries.items()}), path)
