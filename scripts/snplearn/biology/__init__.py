"""Genes, and what is known about them."""
