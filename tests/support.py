"""What tests and benchmarks share: running the workflow, and finding outside data and programs."""

import copy
import html
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

from snplearn.annotation.ontology import Ontology
from snplearn.association.gwas import associate
from snplearn.association.mixed_model import fit_mixed_models
from snplearn.association.units import Ranking
from snplearn.discovery.discover import discover
from snplearn.discovery.screen import screen_everyone
from snplearn.discovery.search import Search
from snplearn.genotypes import apoe
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.job_files import read_rankings
from snplearn.methods.registry import METHODS
from snplearn.methods.running import narrowed, views_of
from snplearn.methods.saved import SavedModel
from snplearn.methods.view import Member, View
from snplearn.simulate.study import simulate
from snplearn.stats.coding import mean_dosage
from snplearn.traits.participants import trait_of
from snplearn.traits.roles import FIT, TEST
from snplearn.traits.study import Participants, Studies, Study
from snplearn.traits.trait import Group
from snplearn.workflow.config import parse_config
from snplearn.workflow.loading import load_study

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("SNPLEARN_TEST_DATA", ROOT.parent / "shared" / "data"))
DEFAULTS = parse_config({})

PHENOTYPES = {
    "status": "diagnosis",
    "case": "AD",
    "control": "CN",
    "cohort": "site",
    "covariates": ["sex"],
}


def public_data(name):
    if not (DATA / name).exists():
        pytest.skip(f"needs the public test data {name}; set SNPLEARN_TEST_DATA")
    return DATA / name


def program(name, *arguments):
    """Run an outside program, or skip the test if it is not installed."""
    if not shutil.which(name):
        pytest.skip(f"needs the program {name}")
    command = [name, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def snplearn(*arguments, cwd=None, fails=False):
    """What the command prints. It must come with no traceback."""
    command = [sys.executable, "-m", "snplearn", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert (done.returncode != 0, "Traceback" in done.stdout) == (fails, False), done.stdout[-6000:]
    return done.stdout


def simulated_annotation(folder):
    names = {"genes": "genes.gtf", "ontology": "ontology.obo", "gene_terms": "gene_terms.gaf"}
    return {
        key: str(folder / name) for key, name in (names | {"gene_sets": "gene_sets.gmt"}).items()
    }


def simulated_config(design, folder, name="genotypes.bed", **settings):
    """Simulate a study, unless the folder has it already, and return a config for it."""
    if not (folder / "truth_variants.tsv").exists():
        simulate(design, folder / name, threads=2)
    phenotypes = PHENOTYPES | {"file": str(folder / "phenotypes.tsv")}
    phenotypes |= settings.pop("phenotypes", {})
    config = {"genotypes": str(folder / name), "phenotypes": phenotypes}
    if design.genes:
        config["genotypes"] = [str(folder / name), str(folder / f"exome_{name}")]
        config["annotation"] = {"consequences": str(folder / "consequences.vcf.gz")}
    return config | settings


def mouse_traits(**settings):
    """A config for the mice's HDL and both coat colours."""
    data = public_data("mouse_hs_coat")
    traits = {"hdl": {"value": "hdl", "covariates": ["sex"]}}
    traits |= {name: {"status": name, "case": 2, "control": 1} for name in ("albino", "black")}
    files = {
        "genotypes": str(data / "mouse.bed"),
        "phenotypes": {"file": str(data / "phenotypes.tsv")},
    }
    return files | {"build": "other", "traits": traits} | settings


class Workflow:
    """A working directory, run as a user would run it."""

    def __init__(self, folder, config=None, root=ROOT):
        self.folder, self.config, self.root = Path(folder), config, root
        self.results = self.shared = self.folder / "results"
        self.folder.mkdir(parents=True, exist_ok=True)

    def command(self, *arguments, cores=2):
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)]
        command += ["--snakefile", self.root / "Snakefile", "--directory", self.folder]
        if self.config is not None:
            (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
            command += ["--configfile", self.folder / "config.yaml"]
        return command

    def attempt(self, *arguments, cores=2):
        command = self.command(*arguments, cores=cores)
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def run(self, *arguments, cores=2):
        done = self.attempt(*arguments, cores=cores)
        assert done.returncode == 0, done.stdout[-6000:]
        assert "could not be drawn" not in done.stdout, [
            path.read_text()
            for path in self.folder.glob("logs/**/*.log")
            if "be drawn" in path.read_text()
        ]
        self.said = done.stdout
        return self

    def error(self, *arguments):
        """The message that a run stops with. It must come with no traceback."""
        done = self.attempt(*arguments)
        assert done.returncode != 0
        assert "Traceback" not in done.stdout, done.stdout
        return re.search(r"^Error: (.*)", done.stdout, re.MULTILINE)[1]

    def pending(self, *targets):
        """The rules that a run would execute."""
        done = self.attempt(*targets, "--dry-run")
        assert done.returncode == 0, done.stdout
        return set(re.findall(r"^(?:local)?rule (\w+):", done.stdout, re.MULTILINE)) - {"all"}

    def of_trait(self, name):
        """The same run, whose tables and report are that trait's. What the traits share is in `shared`."""
        own = copy.copy(self)
        own.results = self.shared / "by_trait" / name
        return own

    def table(self, name):
        return read(self.results / name if (self.results / name).exists() else self.shared / name)

    def report(self):
        """The report's words."""
        page = (self.results / "report.html").read_text()
        return " ".join(
            html.unescape(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]+>", " ", page)).split()
        )

    def study(self, roles=True):
        work = self.results / "work"
        inputs = SimpleNamespace(
            participants=work / "trait/participants.parquet",
            design=work / "trait/design.npy",
            roles=work / "trait/roles.npy",
            relatives=self.results / "qc/kinship.tsv",
            variants=work / "qc/variants.parquet",
            # The simulator's exome comes after its other variants.
            store=sorted(
                self.results.glob("genotypes/*.pgen"), key=lambda path: ("exome" in path.name, path)
            ),
        )
        return load_study(inputs, roles=roles, genes=False)

    def views(self, ranker, top):
        """What a method would see of this run's splits."""
        study, work = self.study(), self.results / "work"
        views = views_of(
            study, "test", np.arange(len(study.variants)), 1, study.participants.splits
        )
        return narrowed(
            views, read_rankings(sorted(work.glob(f"rankings/{ranker}/_every/*"))), 1, top
        )


def changed(settings, **values):
    assert values.keys() <= type(settings).model_fields.keys()
    return settings.model_copy(update=values)


def as_columns(trait):
    """A trait's table, from one that `draw_trait` made or from a plain array of statuses."""
    return trait if isinstance(trait, pd.DataFrame) else pd.DataFrame({"status": trait})


def group_of(trait, covariates=None, people=slice(None)):
    covariates = np.zeros((len(trait), 0)) if covariates is None else covariates
    return Group(np.arange(len(trait)), trait_of(as_columns(trait)), covariates).take(people)


def read(path):
    text = dict.fromkeys(["sample", "other_sample", "IID", "chrom", "chromosome"], str)
    return pd.read_csv(path, sep="\t", dtype=text)


def view_of(calls, status, covariates=None, *, seed=1, variants=None):
    """A view of calls in memory, and its test people: 60% fit, 10% validate and 30% test."""
    fit, validation, test = np.split(np.arange(len(status)), len(status) * np.array([6, 7]) // 10)
    if variants is None:
        variants = spaced_variants(len(calls)).assign(frequency=calls.clip(0).mean(axis=1) / 2)
    if "gene" not in variants:
        variants = variants.assign(gene=[f"G{place // 2}" for place in range(len(variants))])
    everyone = group_of(status, covariates).for_training(fit)
    view = View(
        seed=seed,
        name="test",
        split=1,
        variants=variants,
        genotypes=Genotypes.in_memory(calls),
        fit=everyone.take(fit),
        validation=everyone.take(validation),
        test=test,
        snp_set=np.arange(len(calls)),
        places=np.arange(len(calls)),
        ontology=toy_ontology(variants),
    )
    return view, test


def toy_ontology(variants):
    """Three terms under the root and one under two of those. The last gene has no term."""
    terms = pd.DataFrame(
        {"term": ["root", "a", "b", "c", "deep"], "name": "toy", "depth": [0, 1, 1, 1, 2]}
    )
    parents = pd.DataFrame(
        {"term": ["a", "b", "c", "deep", "deep"], "parent": [*["root"] * 3, "a", "b"]}
    )
    genes = variants["gene"].dropna().unique()[:-1]
    return Ontology(
        terms,
        parents,
        pd.DataFrame({"gene": genes, "term": np.resize(["a", "deep", "c"], len(genes))}),
    )


def study_of(calls, status, cohort="all", covariates=None, variants=None, relatives=None):
    """People in memory, with two splits that each test one half.

    A row of `relatives` is two people's places and their kinship.
    """
    people = as_columns(status).assign(cohort=cohort, sex="female", call_rate=1.0)
    people["sample"] = names = np.array([f"p{number:05d}" for number in people.index])
    first, second, kinship = np.reshape([] if relatives is None else relatives, (-1, 3)).T
    pairs = pd.DataFrame(
        {"sample": names[first.astype(int)], "other_sample": names[second.astype(int)]}
    )
    people["unrelated"] = ~people["sample"].isin(pairs["other_sample"])
    roles = np.where(np.arange(len(status)) % 2 == [[0], [1]], TEST, FIT)
    covariates = np.zeros((len(status), 0)) if covariates is None else covariates
    variants = spaced_variants(len(calls)) if variants is None else variants
    return Study(
        Participants(people, trait_of(people), pairs.assign(kinship=kinship), covariates, roles),
        variants.assign(frequency=mean_dosage(calls) / 2),
        Genotypes.in_memory(calls),
    )


def mixed_model_of(study, threads=1):
    return fit_mixed_models(Studies.of(study), threads)[0]


def gwas_of(study, nulls, threads=1):
    return associate(Studies.of(study), [nulls], "GRCh38", threads)[0]


def discovered(study, nominees=None, threads=1):
    """The tables of `discover` and the `gwas`, with one method that nominates the same in both splits."""
    nulls, places = mixed_model_of(study, threads)[0], np.arange(len(study.variants))
    gwas = gwas_of(study, nulls, threads)
    search = Search(
        study,
        nulls,
        gwas["neg_log_10_p_value"].to_numpy(),
        places,
        DEFAULTS.screen.min_maf,
        threads,
    )
    screened = screen_everyone(study, places, DEFAULTS.screen, threads)
    rankings = {"mine": dict.fromkeys([1, 2], nominees or Ranking())}
    return discover(search, screened, rankings, 2, "mine") | {"gwas": gwas}


def with_members(view, *names, **quick):
    """Fit models for a method to build on."""
    members = {}
    for name in names:
        fitted = (
            METHODS[name].model().fit(view, changed(DEFAULTS.section(name), **quick.get(name, {})))
        )
        model = SavedModel(name, name, "all", 1, "other", [], fitted.weights)
        scores = fitted.validation_scores
        if scores is None:
            scores = model.score(view.genotypes_of(view.validation, fitted.places))
        members[name] = Member(model, fitted.places, scores)
    return replace(view, members=members)


def spaced_variants(count, gap=2_000_000, chromosomes=1):
    chrom, pos = np.divmod(np.arange(count), -(-count // chromosomes))
    table = pd.DataFrame(
        {"chrom": (chrom + 1).astype(str), "pos": (pos + 1) * gap, "ref": "A", "alt": "C"}
    )
    names = table["chrom"] + ":" + table["pos"].astype(str) + ":A:C"
    return apoe.mark(table.assign(variant=names, id=".", frequency=0.3), "GRCh38")


def random_calls(rng, variants, people, frequency=(0.2, 0.5), missing=0.0):
    calls = rng.binomial(2, rng.uniform(*frequency, (variants, 1)), (variants, people))
    return np.where(rng.random(calls.shape) < missing, -9, calls).astype(np.int8)


def draw_status(rng, log_odds):
    return (rng.logistic(size=len(log_odds)) < log_odds - np.mean(log_odds)).astype(float)


def value_table(values):
    return pd.DataFrame({"value": values, "sample": np.arange(len(values)).astype(str)})


def draw_trait(rng, kind, score, events=0.6):
    """A trait's table, on which a `score` has about the power that it has as log odds.

    Values are far from 0 and from 1 in scale. Times are whole years, and people enter late.
    """
    if kind == "case-control":
        return as_columns(draw_status(rng, score))
    if kind == "quantitative":
        return value_table(7000 + 300 * (score + rng.normal(0, 2, len(score))))
    entry = rng.integers(55, 70, len(score))
    onset = 8 * np.logaddexp(
        entry / 8, np.log(rng.exponential(size=len(score))) - 0.7 * (score - score.mean()) + 11
    )
    follow_up = rng.uniform(0.2, 1, len(score))
    last_visit = entry + follow_up * np.quantile((onset - entry) / follow_up, events)
    time = np.ceil(np.minimum(onset, last_visit))
    return pd.DataFrame({"time": time, "event": onset < last_visit, "entry": entry}, dtype=float)
