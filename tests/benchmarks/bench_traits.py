"""Quantitative and time-to-event traits, and several in one run."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtri

from benchmarks import peers
from benchmarks.bench_association import FRESH_SEEDS, LARGE, LIGHT, NULL_CHROMOSOMES, SIBSHIPS
from benchmarks.bench_honesty import FAMILIES, block_of, cohorts
from benchmarks.timing import BENCH, THREADS, step, versus
from snplearn.stats.linear import residuals
from snplearn.traits.participants import trait_of
from support import DATA, Workflow, discovered, mouse_traits, read, simulated_config

ONSET = {"time": "time", "event": "event", "case": 1, "control": 0}


def study(name, cohort, design, columns, traits, **settings):
    """A simulated cohort with more `columns`, drawn from its people's truth."""
    source = BENCH / cohort / str(design.seed)
    config = simulated_config(design, source, **LIGHT | settings)
    people = read(source / "phenotypes.tsv").join(read(source / "truth_people.tsv"))
    run = Workflow(BENCH / name / str(design.seed), config | {"traits": traits})
    table = people[["IID", "sex", "site"]].assign(
        **columns(people, np.random.default_rng(design.seed))
    )
    table.to_csv(run.folder / "people.tsv", sep="\t", index=False)
    run.config["phenotypes"] = {"file": "people.tsv", "cohort": "site", "covariates": ["sex"]}
    run.causal = set(block_of(read(source / "truth_variants.tsv").query("role != 'batch'")))
    return run


def setting(people):
    """What site, ancestry and sex add."""
    return (
        0.2 * (pd.factorize(people["site"], sort=True)[0] % 3)
        + 0.4 * people["ancestry"]
        + 0.2 * (people["sex"] == "F")
    )


def shared_by_families(people, rng):
    family = pd.factorize(people["sibling_of"].fillna(people["cousin_of"]).fillna(people["IID"]))[0]
    return rng.normal(size=len(people))[family]


def heritable(people, rng, h2=0.5):
    """Families share a fifth of the rest."""
    genetic = people["genetic_log_odds"] - people.groupby("ancestry")["genetic_log_odds"].transform(
        "mean"
    )
    noise = np.sqrt(0.2) * shared_by_families(people, rng) + np.sqrt(0.8) * rng.normal(
        size=len(people)
    )
    return np.sqrt(h2) * genetic / genetic.std() + np.sqrt(1 - h2) * noise + setting(people)


def onset(log_hazard, rng, share):
    """Gompertz ages at onset, in whole years, followed until that `share` of people have had theirs."""
    age = 8 * (np.log(rng.exponential(size=len(log_hazard))) - log_hazard)
    last_visit = rng.normal(80, 8, len(age))
    age += np.quantile(last_visit - age, 1 - share)
    return {
        "time": np.minimum(age, last_visit).clip(1).round(),
        "event": (age < last_visit).astype(int),
    }


def loci_of(run, trait):
    """The blocks of LD that a trait's findings lie in."""
    names = (
        run.table(f"by_trait/{trait}/hits.tsv")
        .query("method == 'any'")[["variant", "partner"]]
        .stack()
        .dropna()
    )
    return set(block_of(names.astype("str").str.extract(r"(?P<chrom>\w+):(?P<pos>\d+)")))


def tally(found, run):
    return f"{len(found & run.causal)} ({len(found - run.causal)})"


def bench_hdl():
    """The mice's HDL, in one study with both coat colours, against GEMMA along the autosomes."""
    run = Workflow(BENCH / "hdl", mouse_traits()).run("gwas")
    gwas = run.table("by_trait/hdl/association/gwas.tsv.gz").set_index("id")
    yield "lead", gwas["p_value"].idxmin()
    yield "rs13476237", gwas.loc["rs13476237", ["beta", "standard_error", "p_value"]].to_dict()
    if peers.installed("gemma"):
        people = pd.read_csv(DATA / "mouse_hs_coat/phenotypes.tsv", sep="\t", na_values=-9)
        expected, _ = peers.gemma(
            run.folder, DATA / "mouse_hs_coat/mouse", people["hdl"], people["sex"]
        )
        yield "correlation of z with GEMMA's", expected.corr(gwas["beta"] / gwas["standard_error"])


def bench_quantitative():
    """3 cohorts of 12,000 in sibships with a heritability of 0.5: true (and false) loci, time and `prs`."""
    for seed in FRESH_SEEDS:
        traits, columns = {"y": {"value": "y"}}, lambda *given: {"y": heritable(*given)}
        run = study(
            "quantitative",
            "sibships",
            replace(SIBSHIPS, seed=seed),
            columns,
            traits,
            models=["prs"],
        )
        run.run("discover", "evaluate")
        gwas = run.table("by_trait/y/association/gwas.tsv.gz")
        yield f"{seed}, loci", tally(loci_of(run, "y"), run)
        yield (
            "  mean chi-square on null chromosomes",
            chdtri(
                1, gwas.loc[gwas["chromosome"].astype(int).isin(NULL_CHROMOSOMES), "p_value"]
            ).mean(),
        )
        yield "  heritability", run.table("by_trait/y/association/heritability.tsv")["h2"].item()
        yield "  prs, R²", run.table("by_trait/y/metrics.tsv")["r2_adjusted"].item()
        if not peers.installed("ldak"):
            continue
        seconds, table = peers.kvik(run, binary="NO")
        threshold = run.table("by_trait/y/discovery/families.tsv")["threshold"][0]
        yield "  KVIK, loci", tally(set(block_of(table[table["p"] <= threshold])), run)
        yield (
            "  KVIK, null chi-square",
            chdtri(1, table.loc[table["chrom"].astype(int).isin(NULL_CHROMOSOMES), "p"]).mean(),
        )
        peers.bolt_predict_seconds(run)
        tested = run.table("by_trait/y/predictions.tsv.gz").set_index("sample")
        covariates = pd.read_csv(run.folder / "peers/covariates", sep=" ", index_col="IID").loc[
            tested.index
        ]
        truth = read(BENCH / f"sibships/{seed}/truth_people.tsv").set_index("sample")[
            "genetic_log_odds"
        ]
        columns = [tested["score"], peers.bolt_predict_scores(run), tested["value"], truth]
        left = residuals(
            pd.concat(columns, axis=1).loc[tested.index].to_numpy(), covariates.to_numpy()[:, 1:]
        )
        yield "  LDAK, R²", np.corrcoef(left.T)[1, 2] ** 2
        yield (
            "  R² with the true genetic value: prs, LDAK",
            (np.corrcoef(left.T)[:2, 3] ** 2).round(3).tolist(),
        )
        yield from versus(step(run, "gwas", "fit_mixed_model"), seconds, "KVIK")


def bench_onset():
    """3 of those cohorts, where genotypes move the hazard and half have the event: true (and false) loci."""
    traits = {"onset": ONSET, "status": {"status": "event", "case": 1, "control": 0}}

    def columns(people, rng):
        return onset(0.6 * people["genetic_log_odds"] + setting(people), rng, share=0.5)

    for seed in FRESH_SEEDS:
        run = study("onset", "sibships", replace(SIBSHIPS, seed=seed), columns, traits).run(
            "discover"
        )
        yield seed, ", ".join(f"{name} {tally(loci_of(run, name), run)}" for name in traits)


def bench_ten_traits():
    """The `gwas` target for ten traits against one: quantitative in everyone, then of all kinds with gaps."""

    def columns(people, rng):
        table = {f"y{number}": heritable(people, rng, 0.3) for number in range(10)}
        table |= {f"gaps_{name}": y.mask(rng.random(len(y)) < 0.1) for name, y in table.items()}
        table |= {
            f"is{number}": (table[f"gaps_y{number}"] > 1).where(table[f"gaps_y{number}"].notna())
            for number in (6, 7)
        }
        return table | onset(0.6 * people["genetic_log_odds"], rng, share=0.3)

    mixed = {f"y{number}": {"value": f"gaps_y{number}"} for number in range(6)}
    mixed |= {name: {"status": name, "case": "true", "control": "false"} for name in ("is6", "is7")}
    sets = {
        "one": {"y0": {"value": "y0"}},
        "ten": {f"y{number}": {"value": f"y{number}"} for number in range(10)},
        "ten of all kinds": mixed
        | {"onset": ONSET, "onset_by_site": ONSET | {"covariates": ["site"]}},
    }
    realistic = LARGE.with_loci_of(DATA / "ad_loci/bellenguez2022.tsv")
    for cohort, design in (("sibships", SIBSHIPS), ("realistic", realistic)):
        for label, traits in sets.items():
            run = study(
                f"ten_{cohort}", cohort, replace(design, seed=FRESH_SEEDS[0]), columns, traits
            )
            cost = step(run, "gwas", "fit_mixed_model", repeats=1)
            yield f"{cohort}, {label}", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"


def bench_null_traits():
    """The 40 cohorts of `null_hits`, with their status and two more traits: how many have a false locus.

    One is log-normal, with outliers and a locus that explains a third of it. The other has 2% events.
    """
    false, p = Counter(), defaultdict(list)
    for run in cohorts("families", FAMILIES.without_genetic_risk(), range(1, 41), "qc", **LIGHT):
        cohort, rng = run.study(roles=False), np.random.default_rng(int(run.folder.name))
        samples = cohort.participants.samples
        people = read(run.folder / "phenotypes.tsv").join(read(run.folder / "truth_people.tsv"))
        people = people.set_index("sample").loc[samples["sample"]].reset_index()
        shared = 2 * setting(people) + 0.5 * shared_by_families(people, rng)
        outliers = np.where(rng.random(len(people)) < 0.005, 100, 1)
        traits = {
            "status": {"status": samples["status"]},
            "log-normal": {
                "value": outliers
                * np.exp(1.5 * people["e4"] + shared + rng.normal(size=len(people)))
            },
            "2% events": onset(shared, rng, share=0.02) | {"entry": np.nan},
        }
        for name, columns in traits.items():
            trait = trait_of(samples[["sample"]].assign(**columns))
            found = discovered(
                replace(cohort, participants=replace(cohort.participants, trait=trait)),
                threads=THREADS,
            )
            loci = set(found["hits"][["locus", "partner_locus"]].stack().dropna())
            false[name] += bool(loci - ({"APOE"} if name == "log-normal" else set()))
            p[name].append(found["gwas"].loc[~cohort.variants["apoe_region"], "p_value"])
    for name, each in p.items():
        yield name, f"{false[name]} of 40"
        for level in (0.05, 1e-3, 1e-4):
            yield f"  GWAS, share with p < {level}", np.mean(pd.concat(each) < level)
