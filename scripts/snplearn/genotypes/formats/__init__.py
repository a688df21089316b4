"""One reader for each genotype format."""
