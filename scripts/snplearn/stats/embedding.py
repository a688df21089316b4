"""UMAP."""

import warnings

from snplearn.core.arrays import Floats

NEIGHBOURS = 15


def embed(points: Floats) -> Floats:
    """Distinct points, laid out in two dimensions."""
    # These take seconds to import, and only one step needs them.
    from sklearn.neighbors import NearestNeighbors
    from umap import UMAP

    # Given the neighbours, UMAP has no search of its own to compile.
    distances, neighbours = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(points).kneighbors(points)
    start = "pca" if points.shape[1] > 1 else "random"
    with warnings.catch_warnings(action="ignore"):  # about features that are not used here
        layout: Floats = UMAP(
            NEIGHBOURS,
            random_state=0,
            init=start,
            n_epochs=200,
            precomputed_knn=(neighbours, distances),
            force_approximation_algorithm=True,
        ).fit_transform(points)
    return layout
