from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from snplearn.annotation.genes import annotate, read_genes
from snplearn.annotation.ontology import Ontology, read_ontology
from snplearn.core import scratch
from snplearn.genotypes.formats.plink import read_records
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.gennet_paths import explainer as gennet_paths
from snplearn.networks.packed import gene_sums, pack_chunks, weight_gradient
from snplearn.networks.sparse import EPSILON, UpperLayers, wire
from snplearn.stats.coding import centred
from support import DEFAULTS, draw_status, public_data, random_calls, view_of, with_members


@pytest.mark.parametrize("in_memory", [0, 1 << 30])
def test_the_packed_layer_equals_a_dense_masked_one(rng, monkeypatch, in_memory):
    monkeypatch.setattr(scratch, "KEPT_IN_MEMORY", in_memory)
    calls, order = random_calls(rng, 30, 300, missing=0.05), rng.permutation(300)
    gene_of, (mean, weights) = rng.integers(7, size=30), rng.random((2, 30), np.float32)
    inputs, mask = centred(calls, mean)[:, order], np.arange(7)[:, None] == gene_of
    chunks = pack_chunks(Genotypes.in_memory(calls), order, threads=2)
    sums = np.hstack([gene_sums(chunks[each], gene_of, mean, weights, 7) for each in (0, 1)])
    np.testing.assert_allclose(sums[:, :300], (mask * weights) @ inputs, atol=1e-5)
    upstream = rng.random((7, 256), np.float32)
    expected = (mask * (upstream @ inputs[:, :256].T)).sum(axis=0)
    np.testing.assert_allclose(
        weight_gradient(chunks[0], gene_of, mean, upstream), expected, atol=1e-3
    )


def chain_ontology():
    """Terms t0 (the root) to t10, each under the one before. t5 is also under t2."""
    terms = pd.DataFrame({"term": [f"t{n}" for n in range(11)], "name": "", "depth": range(11)})
    parents = pd.DataFrame(
        [*((f"t{n + 1}", f"t{n}") for n in range(10)), ("t5", "t2")], columns=["term", "parent"]
    )
    annotated = [("A", "t10"), ("B", "t3"), ("B", "t6"), ("C", "t0")]
    return Ontology(terms, parents, pd.DataFrame(annotated, columns=["gene", "term"]))


def test_the_upper_layers_equal_a_dense_masked_network_and_its_paths():
    wiring, nodes = wire(pd.Series(list("AABCD")), chain_ontology())
    names = [*nodes["key"], "output"]
    from_genes = {
        (names[s], names[t]) for s, t in zip(wiring.source, wiring.target, strict=True) if s < 4
    }
    assert from_genes == {("A", "t8"), ("B", "t3"), ("B", "t6"), ("C", "output"), ("D", "output")}

    torch.manual_seed(1)
    layers, sums = UpperLayers(wiring), torch.randn(4, 50, requires_grad=True)
    torch.nn.init.normal_(layers.gain)
    torch.nn.init.normal_(layers.bias)
    dense = torch.zeros(13, 13).index_put(
        (torch.tensor(wiring.target), torch.tensor(wiring.source)), layers.edge_weights()
    )
    values = torch.zeros(0, 50)
    for node in range(13):
        total = (sums[node] if node < 4 else dense[node, :node] @ values) + layers.bias[node]
        normal = (total.tanh() - total.tanh().mean()) / (
            total.tanh().var(correction=0) + EPSILON
        ).sqrt()
        values = torch.cat([values, normal[None]])
    found = layers(sums)
    torch.testing.assert_close(found, total)
    learnt = [sums, layers.gain, layers.bias]
    torch.testing.assert_close(
        *(torch.autograd.grad(each.square().sum(), learnt) for each in (found, total)),
        atol=1e-4,
        rtol=1e-4,
    )

    spread = np.r_[(layers.variance + EPSILON).sqrt(), 1]
    paths = np.linalg.inv(np.eye(13) - dense.detach().abs().numpy() / spread[:, None])
    entering = np.arange(1, 6) / spread[wiring.gene_of]
    variants, through = layers.path_sums(np.arange(1.0, 6))
    np.testing.assert_allclose(variants, entering * paths[-1, wiring.gene_of], rtol=1e-5)
    np.testing.assert_allclose(
        through, (paths[:, wiring.gene_of] @ entering * paths[-1])[:-1], rtol=1e-5
    )


def planted_pathway(seed, people):
    """Simulated genotypes at real positions. Five genes of one GO term carry risk, the first most."""
    rng, folder = np.random.default_rng(seed), public_data("annotation")
    ontology = read_ontology(folder / "go.obo.gz", folder / "human.gaf.gz")
    genes = read_genes(folder / "genes.GRCh37.gtf.gz", "GRCh37")
    variants = read_records(public_data("kg_eur_chr17_22/EUR_subset.bim"))
    variants = variants.join(annotate(variants, genes, genes[:0]))
    present = ontology.gene_terms[ontology.gene_terms["gene"].isin(variants["gene"])]
    sizes = present.groupby("term").size().to_frame("genes").join(ontology.terms.set_index("term"))
    term = rng.choice(sizes.query("5 <= genes <= 8 and 3 <= depth <= 8").index)
    planted = rng.permutation(present.loc[present["term"] == term, "gene"].to_numpy())[:5]
    calls = sum(
        (rng.integers(256, size=(len(variants), people), dtype=np.uint8) < 77).view(np.int8)
        for _ in "ab"
    )
    causal = [rng.choice(np.flatnonzero(variants["gene"] == gene)) for gene in planted]
    status = draw_status(rng, np.array([1.0, 0.6, 0.6, 0.6, 0.6]) @ calls[causal])
    view, _ = view_of(calls, status, variants=variants.assign(frequency=0.3))
    tables = gennet_paths.explain(
        with_members(replace(view, ontology=ontology, threads=2), "gennet"), DEFAULTS.gennet_paths
    ).tables
    nodes = gennet_paths.summarise(tables, variants, None)["gennet_paths"].set_index("key")
    return nodes.loc[planted, "rank"].tolist(), nodes.at[term, "rank"]


def test_a_planted_gene_and_its_pathway_rank_first_on_the_real_ontology():
    genes, term = planted_pathway(seed=1, people=4000)
    assert (genes[0], term) == (1, 1)
    assert max(genes) <= 10
