"""Compile the numba kernels at set-up, by running them on a tiny simulated study."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from snplearn.cohort.kinship import find_kin
from snplearn.cohort.markers import choose_markers
from snplearn.cohort.matching import match_people
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.qc import filter_calls
from snplearn.cohort.splits import draw_splits
from snplearn.cohort.study import Cohort, Study
from snplearn.discovery.association import associate
from snplearn.genotypes.compress import compress
from snplearn.genotypes.store import Store
from snplearn.genotypes.survey import list_samples
from snplearn.methods import prs
from snplearn.methods.registry import BASELINES
from snplearn.methods.running import run_ranker, views_of
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.workflow.config import settle
from snplearn.workflow.paths import ROOT
from snplearn.workflow.yaml_files import read_yaml


def warm_up(folder: Path) -> None:
    config = settle(read_yaml(ROOT / "config" / "demo.yaml"))
    vcf, pgen, build = folder / "tiny.vcf.gz", folder / "tiny.pgen", config["build"]
    simulate(Design(people=200, variants=1500, cohorts=1, duplicates=0), vcf)
    compress(vcf, pgen, build=build)
    store = Store([pgen])
    phenotypes = Phenotypes(config["phenotypes"] | {"file": folder / "phenotypes.tsv"})
    people = match_people(list_samples([vcf], build), phenotypes)
    qc = filter_calls(store, people, build=build, settings=config["qc"], threads=1)
    variants = qc.kept_variants(build)
    markers = choose_markers(store.genotypes(), variants, threads=1)
    kin = find_kin(store.genotypes(), qc.people, markers, max_kinship=0.2, threads=1)
    fates = draw_splits(kin.people, kin.pairs, config["splits"], seed=1)
    cohort = Cohort(kin.people, kin.pairs, fates, np.zeros((len(people), 0)))
    study = Study(cohort, variants, store.genotypes().take(variants["row"].to_numpy()))
    for ranker in BASELINES:
        views = views_of(study, ranker, np.arange(100), seed=1)
        run_ranker(views, config[ranker], depth=10, threads=1)
    fitted = prs.fit(views[0], config["prs"])
    prs.score(fitted.weights, study.genotypes.take(fitted.places))
    associate(study, build, threads=1)
    import_module("umap")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        warm_up(Path(scratch))
