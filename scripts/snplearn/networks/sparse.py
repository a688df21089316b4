"""GenNet's network (van Hilten et al. 2021): variants feed genes, and genes feed GO terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from snplearn.annotation.ontology import Ontology
from snplearn.core.arrays import Array, Floats, Indices, Weights
from snplearn.networks.device import tensor

DEEPEST = 8
# Added to each node's variance in batch norm. With the usual 1e-5, a gene of pure noise is blown
# up to unit variance however far the lasso shrinks its weights.
EPSILON = 1.0


@dataclass(frozen=True)
class Wiring:
    """Nodes are numbered: genes, then terms from the deepest layer up, then the output."""

    gene_of: Indices  # per variant
    layer_ends: Indices  # where the genes, each layer of terms and the output stop
    source: Indices  # per edge: those from genes first, each part sorted by target
    target: Indices

    @classmethod
    def saved_in(cls, weights: Weights) -> Wiring:
        return cls(*(weights[name] for name in cls.__dataclass_fields__))


def wire(genes: pd.Series[str], ontology: Ontology) -> tuple[Wiring, pd.DataFrame]:
    """The edges for variants with these genes, and each node's `kind`, `key`, `name` and `depth`."""
    gene_of, symbols = pd.factorize(genes)
    depth = ontology.terms.set_index("term")["depth"]
    attached = ontology.gene_terms[ontology.gene_terms["gene"].isin(symbols)]
    while (deep := attached["term"].map(depth) > DEEPEST).any():
        attached = pd.concat(
            [attached[~deep], ontology.one_level_up(attached[deep])]
        ).drop_duplicates()
    attached = attached[attached["term"].map(depth) > 0]
    terms = ontology.terms[ontology.terms["term"].isin(ontology.propagated(symbols)["term"])]
    terms = terms[terms["depth"].between(1, DEEPEST)].sort_values(
        ["depth", "term"], ascending=[False, True]
    )

    def term_node(names: pd.Series[str]) -> Indices:
        found = pd.Index(terms["term"]).get_indexer(names)
        return len(symbols) + np.where(found < 0, len(terms), found)  # the root is the output

    links = ontology.parents[ontology.parents["term"].isin(terms["term"])]
    alone = np.flatnonzero(~symbols.isin(attached["gene"]))
    source = np.r_[symbols.get_indexer(attached["gene"]), alone, term_node(links["term"])]
    target = np.r_[
        term_node(attached["term"]),
        np.full(len(alone), len(symbols) + len(terms)),
        term_node(links["parent"]),
    ]
    order = np.lexsort((source, target, source >= len(symbols)))
    ends = np.cumsum([len(symbols), *terms.groupby("depth", sort=False).size(), 1])
    nodes = pd.concat(
        [
            pd.DataFrame({"kind": "gene", "key": symbols, "name": symbols, "depth": DEEPEST + 1}),
            terms.rename(columns={"term": "key"}).assign(kind="term"),
        ],
        ignore_index=True,
    )
    return Wiring(gene_of, ends, source[order], target[order]), nodes


class UpperLayers(nn.Module):
    """From the genes' sums, (genes, people), to log odds. Edge lists only, never a dense mask."""

    mean: Tensor
    variance: Tensor

    def __init__(self, wiring: Wiring) -> None:
        super().__init__()
        self.wiring, nodes = wiring, int(wiring.layer_ends[-1])
        # Each node starts by passing its value on in equal shares, so the network starts out as
        # an additive model in which every gene counts alike, however many terms it has.
        self._share = tensor(1 / np.bincount(wiring.source)[wiring.source])
        self.gain = nn.Parameter(torch.ones(len(wiring.source)))
        self.bias = nn.Parameter(torch.zeros(nodes, 1))
        self.register_buffer("mean", torch.zeros(nodes - 1))
        self.register_buffer("variance", torch.zeros(nodes - 1))

    def edge_weights(self) -> Tensor:
        return self._share * self.gain

    def forward(self, gene_sums: Tensor) -> Tensor:
        ends, weights = self.wiring.layer_ends.tolist(), self.edge_weights()
        gene_edges = int(np.sum(self.wiring.source < ends[0]))
        genes = self._activate(gene_sums + self.bias[: ends[0]], 0)
        from_genes = (
            self._gather(genes, 0, weights, slice(0, gene_edges), ends[0], ends[-1])
            + self.bias[ends[0] :]
        )
        terms: list[Tensor] = []
        for start, sums in zip(ends, from_genes.split(np.diff(ends).tolist()), strict=False):
            if terms:
                sums = sums + self._gather(
                    torch.cat(terms),
                    ends[0],
                    weights,
                    slice(gene_edges, len(weights)),
                    start,
                    start + len(sums),
                )
            if start + len(sums) < ends[-1]:
                terms.append(self._activate(sums, start))
        return sums[0]

    def _gather(
        self, values: Tensor, first_source: int, weights: Tensor, part: slice, start: int, stop: int
    ) -> Tensor:
        """The weighted sums into nodes `start` to `stop`, along one part of the edges."""
        bounds = part.start + np.searchsorted(self.wiring.target[part], np.arange(start, stop + 1))
        edges = slice(bounds[0], bounds[-1])
        sources, offsets = (
            torch.from_numpy(self.wiring.source[edges] - first_source),
            torch.from_numpy(bounds[:-1] - bounds[0]),
        )
        return nn.functional.embedding_bag(
            sources, values, offsets, mode="sum", per_sample_weights=weights[edges]
        )

    def _activate(self, sums: Tensor, start: int) -> Tensor:
        nodes = slice(start, start + len(sums))
        # Batch norm saves its running statistics for the backward pass, so each layer gets copies.
        mean, variance = self.mean[nodes].clone(), self.variance[nodes].clone()
        values = nn.functional.batch_norm(
            sums.tanh()[None], mean, variance, training=self.training, momentum=0.3, eps=EPSILON
        )
        self.mean[nodes], self.variance[nodes] = mean, variance
        return values[0]

    def path_sums(self, variant_weights: Array) -> tuple[Floats, Floats]:
        """Over all paths through each variant and each node: the sum of products of |weight| / SD."""
        wiring, ends = self.wiring, self.wiring.layer_ends
        spread = np.r_[(self.variance + EPSILON).sqrt().numpy(), 1]
        steps = self.edge_weights().detach().abs().numpy() / spread[wiring.target]
        entering = np.abs(variant_weights) / spread[wiring.gene_of]
        below, above = (
            np.bincount(wiring.gene_of, entering, ends[-1]),
            np.r_[np.zeros(ends[-1] - 1), 1],
        )
        layer_of = np.searchsorted(ends, wiring.target, "right")
        for layer in range(1, len(ends)):
            up, down = layer_of == layer, layer_of == len(ends) - layer
            np.add.at(below, wiring.target[up], steps[up] * below[wiring.source[up]])
            np.add.at(above, wiring.source[down], steps[down] * above[wiring.target[down]])
        return entering * above[wiring.gene_of], (below * above)[:-1]
