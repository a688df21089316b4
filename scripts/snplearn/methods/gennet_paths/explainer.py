"""GenNet's path importance of each gene and GO term."""

import numpy as np
import pandas as pd
from scipy.special import kl_div

from snplearn.core.settings import Section
from snplearn.methods.gennet import model as gennet
from snplearn.methods.results import Explanation
from snplearn.methods.view import View


def explain(view: View, settings: Section) -> Explanation:
    """Measure each gene and term. Nothing is nominated, as gennet has nominated its variants."""
    member = view.members["gennet"]
    _, nodes = gennet.wiring_of(view, member.places)
    of_variants, nodes["importance"] = gennet.path_importance(
        view, member.places, member.model.weights
    )
    # A plain sum favours long genes, whose many variants each hold a little noise.
    is_gene = nodes["kind"] == "gene"
    squares = np.bincount(member.model.weights["gene_of"], of_variants**2)
    genes = pd.Series(np.sqrt(squares), nodes.loc[is_gene, "key"])
    # Which of a gene's many terms carries its signal is arbitrary: all routes predict alike. So
    # terms are ranked by what their genes hold against as many average ones, by Poisson deviance.
    assert view.ontology is not None
    below = view.ontology.propagated(genes.index)
    held = genes[below["gene"]].groupby(below["term"].to_numpy())
    nodes["genes"] = nodes["key"].map(held.size()).fillna(1).astype(int)
    expected = held.size() * genes.mean()
    terms = kl_div(np.maximum(held.sum(), expected), expected)
    nodes["focus"] = nodes["key"].map(pd.concat([genes, terms]))
    return Explanation({"nodes": nodes})


def summarise(
    tables: dict[str, pd.DataFrame], variants: pd.DataFrame, samples: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Means over splits, scaled so that the best of each kind is 1, and ranked by focus."""
    measures = ["importance", "focus"]
    nodes = (
        tables["nodes"]
        .groupby(["kind", "key", "name", "depth", "genes"], as_index=False)[measures]
        .mean()
    )
    nodes[measures] /= nodes.groupby("kind")[measures].transform("max").clip(lower=1e-30)
    nodes = nodes.sort_values(
        ["kind", "focus", "depth"], ascending=[True, False, False], kind="stable"
    )
    return {"gennet_paths": nodes.assign(rank=nodes.groupby("kind").cumcount() + 1)}
