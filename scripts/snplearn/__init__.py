"""Machine learning on case-control genotypes."""

from snplearn.core.cache import ensure_cache_folder

__version__ = "0.1.0"

ensure_cache_folder()
