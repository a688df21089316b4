"""Machine learning on case-control genotypes."""
