from pathlib import Path

from snplearn.scoring.run import score_files
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
files, outputs = dict(snakemake.input), dict(snakemake.output)
tables = score_files(
    list(map(Path, files["genotypes"])),
    Path(files["models"]),
    snakemake.params.config,
    Path(outputs["predictions"]).parent,
    snakemake.threads,
    study=files if "hits" in files else None,
)
for name, path in outputs.items():
    write_table(tables[name], path)
