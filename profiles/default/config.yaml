# Snakemake loads this by itself. What a killed job left half written is made again.
rerun-incomplete: true
# The default scheduler starts a solver whenever a job ends.
scheduler: greedy
