"""Machine learning on case-control genotypes."""

__version__ = "0.1.0"
