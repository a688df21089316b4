"""Genes, the ontology, outside summary statistics and SNP sets."""
