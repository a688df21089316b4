"""Compile the numba kernels at set-up, by running them on a tiny simulated study."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from snplearn.association.gwas import associate
from snplearn.association.mixed_model import fit_mixed_model
from snplearn.core.paths import ROOT
from snplearn.genotypes.compress import compress
from snplearn.genotypes.store import Store
from snplearn.genotypes.survey import list_samples
from snplearn.methods.registry import METHODS
from snplearn.methods.running import run_ranker, views_of
from snplearn.samples.markers import choose_markers
from snplearn.samples.matching import match_samples
from snplearn.samples.qc import filter_calls
from snplearn.samples.relatives import find_relatives
from snplearn.samples.sheet import SampleSheet
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.traits.splits import draw_splits
from snplearn.traits.status import read_status, trait_of, with_status
from snplearn.traits.study import Participants, Study
from snplearn.workflow.config import parse_config
from snplearn.workflow.yaml_files import read_yaml


def warm_up(folder: Path) -> None:
    config = parse_config(read_yaml(ROOT / "config" / "demo.yaml"))
    assert config.phenotypes
    vcf, pgen, build = folder / "tiny.vcf.gz", folder / "tiny.pgen", config.build
    simulate(Design(people=200, variants=1500, cohorts=1, duplicates=0), vcf)
    compress(vcf, pgen, build=build)
    store, sheet = (
        Store([pgen]),
        SampleSheet(config.phenotypes.model_copy(update={"file": str(folder / "phenotypes.tsv")})),
    )
    samples = with_status(
        match_samples(list_samples([vcf], build), sheet), read_status(sheet, config.phenotypes)
    )
    qc = filter_calls(store, samples, build=build, settings=config.qc, threads=1)
    variants = qc.kept_variants(build)
    kin = find_relatives(
        store.genotypes(),
        qc.samples,
        choose_markers(store.genotypes(), variants, threads=1),
        0.2,
        threads=1,
    )
    roles = draw_splits(samples, kin.relatives, config.splits, seed=1)
    participants = Participants(
        kin.samples, trait_of(samples), kin.relatives, np.zeros((len(samples), 0)), roles
    )
    study = Study(participants, variants, store.genotypes().take(variants["row"].to_numpy()))
    views = views_of(study, "warm-up", np.arange(100), 1, participants.splits)
    for name, spec in METHODS.items():
        if spec.ranks and spec.ranks.always:
            run_ranker(config.instance(name), views, depth=10, threads=1)
        if spec.fits and spec.fits.linear:
            fitted = spec.model().fit(views[0], config.section(name))
            spec.model().score(fitted.weights, study.genotypes.take(fitted.places))
    associate(study, fit_mixed_model(study, threads=1)[0], build, threads=1)
    import_module("umap")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        warm_up(Path(scratch))
