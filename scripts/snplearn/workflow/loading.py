"""A study, from the inputs of a rule. An input that the step asks for and the rule lacks is an error."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from snplearn.core.tables import read_table
from snplearn.genotypes.store import Store
from snplearn.traits.facts import DesignFacts
from snplearn.traits.participants import trait_of
from snplearn.traits.study import Participants, Studies, Study


def load_participants(
    inputs: SimpleNamespace, *, design: bool = True, roles: bool = True
) -> Participants:
    """A step that says it needs no `design` or no `roles` gets no covariates, or no splits."""
    samples = pd.read_parquet(inputs.participants)
    return Participants(
        samples,
        trait_of(samples),
        read_table(inputs.relatives),
        np.load(inputs.design) if design else np.zeros((len(samples), 0)),
        np.load(inputs.roles) if roles else np.zeros((0, len(samples)), np.int8),
    )


def load_variants(inputs: SimpleNamespace) -> pd.DataFrame:
    """The variants that passed QC, with `gene` and `known_locus` where the study has a GTF."""
    variants = pd.read_parquet(inputs.variants)
    return (
        variants.join(pd.read_parquet(inputs.variant_genes)) if inputs.variant_genes else variants
    )


def load_study(
    inputs: SimpleNamespace, *, design: bool = True, roles: bool = True, genes: bool = True
) -> Study:
    participants = load_participants(inputs, design=design, roles=roles)
    variants = load_variants(inputs) if genes else pd.read_parquet(inputs.variants)
    genotypes = Store(inputs.store).genotypes(participants.samples["sample"])
    return Study(participants, variants, genotypes.take(variants["row"].to_numpy()))


def load_studies(inputs: SimpleNamespace) -> Studies:
    """With no splits, from a rule that lists `participants`, `design` and `design_facts` by trait."""
    variants = pd.read_parquet(inputs.variants)
    store = Store(inputs.store)
    relatives = read_table(inputs.relatives)
    tables = list(map(pd.read_parquet, inputs.participants))
    traits = [
        Participants(
            samples,
            trait_of(samples),
            relatives,
            np.load(design),
            np.zeros((0, len(samples)), np.int8),
            DesignFacts.load(facts).pcs,
        )
        for samples, design, facts in zip(tables, inputs.design, inputs.design_facts, strict=True)
    ]
    columns = [store.samples.get_indexer(samples["sample"]) for samples in tables]
    anyone = np.unique(np.concatenate(columns))
    genotypes = store.genotypes(store.samples[anyone]).take(variants["row"].to_numpy())
    return Studies(traits, variants, genotypes, [np.searchsorted(anyone, each) for each in columns])
