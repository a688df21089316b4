"""One GenNet epoch on the real genes and GO. The given store's variants repeat up to 215,193."""

import sys

import numpy as np
import pandas as pd

from snplearn.annotation.genes import read_genes
from snplearn.annotation.ontology import read_ontology
from snplearn.genotypes.store import Store
from snplearn.methods import gennet
from snplearn.methods.view import View
from snplearn.traits.trait import Group
from support import DATA, DEFAULTS

places, folder = np.arange(215_193), DATA / "annotation"
genotypes = Store([sys.argv[1]]).genotypes()
genotypes = genotypes.take(places % len(genotypes))
genes = read_genes(folder / "genes.GRCh38.gtf.gz", "GRCh38")
variants = (
    pd.DataFrame(genes.iloc[places * len(genes) // len(places)]).reset_index().assign(frequency=0.3)
)
people = np.arange(genotypes.sample_count)
fit = Group(people, people % 2 * 1.0, np.zeros((len(people), 0)))
ontology = read_ontology(folder / "go.obo.gz", folder / "human.gaf.gz")
view = View(
    (1, "gennet", 1),
    variants,
    genotypes,
    fit,
    fit.take(people[:4377]),
    people[:0],
    places,
    places,
    ontology=ontology,
    threads=2,
)
gennet.fit(view, DEFAULTS["gennet"] | {"batch": [256], "rate": [0.001], "lasso": [3], "epochs": 1})
