"""A study, an outside GWAS and new people who share one simulated disease."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from benchmarks.bench_association import LARGE
from benchmarks.timing import BENCH, THREADS
from snplearn.association.null_model import NullModel
from snplearn.association.score_test import ScoreTests
from snplearn.core.parallel import spans
from snplearn.core.tables import write_table
from snplearn.genotypes.formats.plink import open_plink
from snplearn.simulate.study import simulate
from snplearn.simulate.writers import write_bed
from snplearn.stats.coding import mean_dosage
from support import DATA, draw_status, group_of, read

# Ranges of people. The middle study is a tenth of the second outside GWAS.
STUDIES = {"small": slice(3000), "middle": slice(15_000), "large": slice(40_000)}
NEW = slice(40_000, 50_000)
OUTSIDE = {"outside": np.r_[50_000:200_000], "overlapping": np.r_[:15_000, 65_000:200_000]}
PEOPLE = 200_000
SEGMENT = 200  # variants that a made-up person copies from one real one


def realistic(seed):
    """APOE, the published loci and a polygenic part, in two ancestries and five cohorts."""
    folder = BENCH / "outside" / str(seed)
    if not (folder / "overlapping.tsv.gz").exists():
        design = LARGE.with_loci_of(DATA / "ad_loci/bellenguez2022.tsv")
        design = replace(design, seed=seed, people=PEOPLE, siblings=0, duplicates=0)
        simulate(design, everyone := folder / "everyone.bed", THREADS)
        source = open_plink(everyone)
        people = read(folder / "phenotypes.tsv").join(read(folder / "truth_people.tsv"))
        covariates = pd.get_dummies(people[["site", "sex", "ancestry"]], drop_first=True)
        everybody = group_of((people["diagnosis"] == "AD") * 1.0, covariates.to_numpy(float))
        tests = ScoreTests(PEOPLE, [NullModel(everybody.take(each)) for each in OUTSIDE.values()])
        parts, rows = [], np.arange(len(source.sites))
        calls = np.empty((len(rows), NEW.stop), np.int8)
        for span in spans(len(rows), 100):
            values = source.read(rows[span])
            calls[span], found = values[:, : NEW.stop], tests.test(values)
            parts.append(
                np.stack([found.effect, found.error, mean_dosage(values)[:, None] / [2, 2]])
            )
        _write(folder, source.sites, people, lambda own, span: calls[span, own], np.hstack(parts))
        everyone.unlink()
    return folder


def real_ld(seed):
    """Mosaics of 1000 Genomes Europeans. The outside GWAS copies other people than the rest do."""
    folder = BENCH / "outside_real_ld" / str(seed)
    if not (folder / "overlapping.tsv.gz").exists():
        folder.mkdir(parents=True, exist_ok=True)
        rng, source = (
            np.random.default_rng(seed),
            open_plink(DATA / "kg_eur_chr17_22/EUR_subset.bed"),
        )
        real = source.read(np.arange(len(source.sites))).clip(0)
        real = real[:, rng.permutation(real.shape[1])]
        common = real.var(axis=1) > 0.04
        real, sites, half = (
            real[common],
            source.sites[common].reset_index(drop=True),
            real.shape[1] // 2,
        )
        segments = spans(len(real), SEGMENT)
        donors = rng.integers(half, size=(len(segments), PEOPLE), dtype=np.int16)
        donors[:, NEW.stop :] += half
        # The published loci's sizes, a locus like APOE, and a polygenic part.
        loci = read(DATA / "ad_loci/bellenguez2022.tsv")
        large = np.r_[
            0.65, np.log(loci["odds_ratio"]) * np.sqrt(2 * loci["maf"] * (1 - loci["maf"]))
        ]
        effects, causes = np.zeros(len(real)), rng.permutation(len(real))[:1000]
        effects[causes] = np.r_[large, rng.normal(0, 0.5 / 30, len(causes) - len(large))]
        effects /= real.std(axis=1)
        risk = sum(
            (effects[span] @ real[span])[each] for span, each in zip(segments, donors, strict=True)
        )
        status = draw_status(rng, risk)
        found = np.empty((3, len(real), len(OUTSIDE)))
        for column, members in enumerate(OUTSIDE.values()):
            residual = status[members] - status[members].mean()
            for span, each in zip(segments, donors[:, members], strict=True):
                counts, totals = (np.bincount(each, w, real.shape[1]) for w in (None, residual))
                mean = real[span] @ counts / len(members)
                information = ((real[span] - mean[:, None]) ** 2 @ counts * residual.var()).clip(
                    1e-9
                )
                found[:, span, column] = (
                    real[span] @ totals / information,
                    information**-0.5,
                    mean / 2,
                )
        people = pd.DataFrame(
            {"IID": [f"sim{number:06d}" for number in range(PEOPLE)], "site": "one"}
        )
        people = people.assign(
            diagnosis=np.where(status, "AD", "CN"),
            sex=rng.choice(["F", "M"], PEOPLE),
            ancestry=0,
            genetic_log_odds=risk,
        )
        _write(
            folder,
            sites,
            people,
            lambda own, span: real[span][:, donors[span.start // SEGMENT, own]],
            found,
        )
    return folder


def _write(folder, sites, people, calls_of, found):
    sites = sites.assign(id=[f"v{number}" for number in range(len(sites))])
    for name, own in (STUDIES | {"new": NEW}).items():
        chunks = (
            (sites[span], np.ascontiguousarray(calls_of(own, span)))
            for span in spans(len(sites), SEGMENT)
        )
        write_bed(folder / f"{name}.bed", people["IID"][own].tolist(), chunks)
        write_table(people[own], folder / f"{name}.tsv")
    names = {
        "chrom": "chromosome",
        "pos": "base_pair_location",
        "alt": "effect_allele",
        "ref": "other_allele",
    }
    for name, (beta, error, frequency) in zip(OUTSIDE, found.transpose(2, 0, 1), strict=True):
        table = sites[list(names)].rename(columns=names)
        table = table.assign(beta=beta, standard_error=error, effect_allele_frequency=frequency)
        table = table.assign(p_value=2 * ndtr(-np.abs(beta / error)), n=150_000)
        write_table(table[error < 10], folder / f"{name}.tsv.gz")
