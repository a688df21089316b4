"""Compile the numba kernels at set-up, by running them on a tiny simulated study."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pysam.bcftools

from snplearn.annotation.gene_variants import variants_within
from snplearn.annotation.masks import variant_sets
from snplearn.annotation.summary_statistics import match_statistics
from snplearn.association.gwas import associate
from snplearn.association.mixed_model import fit_mixed_models
from snplearn.association.null_models import NullModels
from snplearn.core.paths import ROOT
from snplearn.discovery.genes import GeneSearch
from snplearn.discovery.search import Search
from snplearn.genotypes.compress import compress
from snplearn.genotypes.formats.dosage_pgen import encode
from snplearn.genotypes.store import Store
from snplearn.genotypes.survey import list_samples
from snplearn.methods.registry import METHODS
from snplearn.methods.running import run_ranker, views_of
from snplearn.outside.weighing import weigh
from snplearn.samples.markers import choose_markers
from snplearn.samples.matching import match_samples
from snplearn.samples.qc import CallFilter
from snplearn.samples.relatives import find_relatives
from snplearn.samples.sheet import SampleSheet
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.traits.participants import trait_of, with_trait
from snplearn.traits.reading import read_trait
from snplearn.traits.splits import draw_splits
from snplearn.traits.study import Participants, Studies, Study
from snplearn.workflow import plan
from snplearn.workflow.config import Config, parse_config
from snplearn.workflow.yaml_files import read_yaml

_DOSAGES = """##fileformat=VCFv4.2
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT only
1 1 . A C . . . DS 0.5
""".replace(" ", "\t")


def warm_up(folder: Path) -> None:
    config = parse_config(read_yaml(ROOT / "config" / "demo.yaml"))
    vcf, pgen, build = folder / "tiny.vcf.gz", folder / "tiny.pgen", config.build
    simulate(Design(people=200, variants=1500, cohorts=1, duplicates=0, outside_people=1000), vcf)
    compress(vcf, pgen, build=build)
    pysam.bcftools.view("-Ob", "-o", str(bcf := folder / "tiny.bcf"), str(vcf), catch_stdout=False)
    compress(bcf, folder / "binary.pgen", build=build)
    encode(np.zeros((1, 1), np.float32))
    (dosages := folder / "dosages.vcf").write_text(_DOSAGES)
    compress(dosages, folder / "dosages.pgen", build=build)
    store = Store([pgen])
    sheet = SampleSheet(
        config.trait.sheet.model_copy(update={"file": str(folder / "phenotypes.tsv")})
    )
    qc = CallFilter(store, build, config.qc).apply(match_samples(list_samples([vcf], build), sheet))
    variants = qc.kept_variants(build)
    kin = find_relatives(
        store.genotypes(),
        qc.samples,
        choose_markers(store.genotypes(), variants, threads=1),
        0.2,
        threads=1,
    )
    genotypes = store.genotypes().take(variants["row"].to_numpy())
    for own in map(config.of_trait, config.traits):
        samples = with_trait(kin.samples, read_trait(sheet, own.trait).table)
        roles = draw_splits(samples, kin.relatives, own.splits, seed=1)
        people = Participants(
            samples, trait_of(samples), kin.relatives, np.zeros((len(samples), 0)), roles
        )
        _run_kernels(Study(people, variants, genotypes), own)
    statistics = match_statistics(folder / "outside_gwas.tsv.gz", variants, build)
    weigh(Study(people, variants, genotypes), statistics, seed=1, threads=1)
    import_module("umap")


def _run_kernels(study: Study, config: Config) -> None:
    views = views_of(study, "warm-up", np.arange(100), 1, study.participants.splits[:1])
    for name in plan.rankers(config):
        if not config.instance(name).spec.explains:
            run_ranker(config.instance(name), views, depth=10, threads=1)
    for name, spec in METHODS.items():
        if spec.fits and spec.fits.linear:
            fitted = spec.model().fit(views[0], config.section(name))
            score = spec.model().score(fitted.weights, study.genotypes.take(fitted.places))
            study.participants.trait.discrimination(score)
    traits = [fit_mixed_models(Studies.of(study), threads=1)[0][0], NullModels.plain(study)]
    for nulls in traits:
        (gwas,) = associate(Studies.of(study), [nulls], config.build, threads=1)
    places = np.arange(len(study.variants))
    search = Search(study, traits[0], gwas["neg_log_10_p_value"].to_numpy(), places, 0.01, 1)
    genes = study.variants.assign(gene="G", start=0, end=10**9).drop_duplicates("chrom")
    members = variants_within(study.variants, genes[["gene", "chrom", "start", "end"]])
    GeneSearch(search, variant_sets(members, study.variants, config.gene_tests)).tables(members)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        warm_up(Path(scratch))
