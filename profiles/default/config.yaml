# Snakemake loads this by itself. What a killed job left half written is made again.
rerun-incomplete: true
