"""One GenNet epoch on the real genes and GO. The given store's variants repeat up to 215,193."""

import sys

import numpy as np
import pandas as pd

from snplearn.annotation.genes import read_genes
from snplearn.annotation.ontology import read_ontology
from snplearn.genotypes.store import Store
from snplearn.methods.gennet import model as gennet
from snplearn.methods.view import View
from support import DATA, DEFAULTS, changed, group_of

places, folder = np.arange(215_193), DATA / "annotation"
genotypes = Store([sys.argv[1]]).genotypes()
genotypes = genotypes.take(places % len(genotypes))
genes = read_genes(folder / "genes.GRCh38.gtf.gz", "GRCh38")
variants = (
    pd.DataFrame(genes.iloc[places * len(genes) // len(places)]).reset_index().assign(frequency=0.3)
)
people = np.arange(genotypes.sample_count)
fit = group_of(people % 2)
ontology = read_ontology(folder / "go.obo.gz", folder / "human.gaf.gz")
view = View(
    seed=1,
    name="gennet",
    split=1,
    variants=variants,
    genotypes=genotypes,
    fit=fit,
    validation=fit.take(people[:4377]),
    test=people[:0],
    snp_set=places,
    places=places,
    ontology=ontology,
    threads=2,
)
gennet.fit(view, changed(DEFAULTS.gennet, batch=[256], rate=[0.001], lasso=[3], epochs=1))
