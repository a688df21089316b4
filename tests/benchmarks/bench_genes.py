"""Gene tests, against R's SKAT."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtri

from benchmarks.bench_honesty import cohorts
from benchmarks.timing import BENCH, THREADS, step, versus
from skat import has_skat, pooled, r_skat
from snplearn.annotation.masks import variant_sets
from snplearn.association.null_model import NullModel
from snplearn.association.set_tests import TESTS
from snplearn.simulate.design import Design
from snplearn.stats.quadratic import cauchy_combination
from support import DEFAULTS, Workflow, draw_trait, simulated_config
from test_gene_tests import planted_sets, tested

EXOMES = Design(people=11_000, variants=20_000, rare_share=0, genes=18_000, planted_genes=12)
UNBALANCED = replace(
    EXOMES,
    genes=6000,
    planted_genes=0,
    log_odds=-3.8,
    confounding=1.5,
    siblings=1500,
    sibship_size=3,
    cousins=300,
    cousin_set_size=4,
    shared_environment_sd=1,
)
TIMED_GENES = 100


def skat_is_installed():
    if not (found := has_skat()):
        print("  skipped: needs R's SKAT", flush=True)
    return found


def on_masks(run, genes, *tests):
    """R's tests of each mask that snplearn tested in these genes, with the same covariates and PCs."""
    study, masks = run.study(roles=False), run.table("association/gene_tests.tsv.gz")
    effects = pd.read_parquet(run.results / "work/annotation/gene_variants.parquet")
    sets = variant_sets(effects[effects["gene"].isin(genes)], study.variants, DEFAULTS.gene_tests)
    sets = sets.take(
        sets.table.reset_index().merge(masks[["gene", "mask", "max_maf"]])["index"].to_numpy()
    )
    calls = (study.genotypes.calls(row.indices) for row in sets.members)
    found = r_skat(run.folder / "peers", study.participants.everyone, calls, *tests)
    return found.join(sets.table.reset_index(drop=True))


def bench_genes():
    """18,000 genes in 11,000 exomes, against R's burden test and SKAT on the masks of 100 of them."""
    (run,) = cohorts("exomes", EXOMES, [301], "gene_tests")
    yield "variants", len(run.study(roles=False).variants)
    ours = step(run, "gene_tests", "read_consequences", "find_genes")
    yield "without reading the consequences, s", step(run, "gene_tests", "find_genes").seconds
    if skat_is_installed():
        genes = run.table("association/genes.tsv")["gene"]
        some, scale = genes.sample(TIMED_GENES, random_state=1), len(genes) / TIMED_GENES / THREADS
        yield from versus(ours, on_masks(run, some, "burden", "skat")["seconds"].sum() * scale, "R")
        widest = on_masks(run, some, "skat").query("mask == 'lof_missense' and max_maf == 0.01")
        yield (
            "times as fast as R's SKAT alone, on one mask",
            widest["seconds"].sum() * scale / ours.seconds,
        )


def bench_gene_power():
    """Of 12 planted genes in 11,000 exomes, those confirmed at the threshold of 18,000, in 8 cohorts.

    SKAT-O has the same masks, combined in the same way. Each cohort has 1,500 genes.
    """
    threshold = 0.005 / EXOMES.genes
    for run in cohorts("few_exomes", replace(EXOMES, genes=1500), range(311, 319), "gene_tests"):
        planted = pd.read_csv(run.folder / "truth_genes.tsv", sep="\t")["gene"]
        genes = run.table("association/genes.tsv")
        passing = genes.loc[genes["p"] <= threshold, "gene"].isin(planted)
        line = f"{passing.sum()} ({(~genes.query('confirmed')['gene'].isin(planted)).sum()} false)"
        if skat_is_installed():
            masks = on_masks(run, planted, "skat_o").query("mask != 'synonymous'")
            p = cauchy_combination(masks["skat_o"].to_numpy(), pd.factorize(masks["gene"])[0])
            line += f"; SKAT-O {np.sum(p <= threshold)}"
        yield f"cohort {run.folder.name}", line


def bench_gene_agreement():
    """The largest gap to R's SKAT in log10 p, from p = 0.5 to 1e-10, in 11,000 people."""
    rng = np.random.default_rng(301)
    for kind in ("case-control", "quantitative") if skat_is_installed() else ():
        group, sets = planted_sets(rng, kind, people=11_000, genes=400)
        ours = tested(NullModel(group.for_tests()), sets)
        runs = {"burden": (sets, False), "skat": (list(map(pooled, sets)), True)}
        for name, (given, exact) in (runs | {"skat as it ships": (runs["skat"][0], False)}).items():
            test = name.split()[0]
            theirs = np.log10(r_skat(BENCH / "skat", group, given, test, exact=exact)[test])
            gaps = (np.log10(ours[f"p_{test}"]) / theirs - 1).abs()
            for low, high in ((-6, -0.3), (-10, -6)):
                within = gaps[theirs.between(low, high)]
                yield f"{kind}, {name}, {len(within)} from 1e{low}", within.max()


def bench_null_genes():
    """Genes with no effect, in 11,000 people of two ancestries, half of them relatives: 2 cohorts x 5 draws.

    Rare variants are inherited, and most belong to one ancestry. Families share an environment.
    """
    tables = []
    for seed in (321, 322):
        folder = BENCH / "null_exomes" / str(seed)
        config = simulated_config(replace(UNBALANCED, seed=seed), folder)
        people = pd.read_csv(folder / "truth_people.tsv", sep="\t")
        sheet, rng = pd.read_csv(folder / "phenotypes.tsv", sep="\t"), np.random.default_rng(seed)
        family = pd.factorize(
            people["sibling_of"].fillna(people["cousin_of"]).fillna(people["sample"])
        )[0]
        traits = {}
        for draw in range(5):
            score = (
                people["genetic_log_odds"]
                + 1.2 * people["ancestry"]
                + rng.normal(size=len(people))[family]
            )
            liability = score + rng.logistic(size=len(score))
            sheet[f"ill{draw}"] = (liability > liability.quantile(20 / 21)).astype(int)
            sheet[f"level{draw}"] = np.exp((score + rng.normal(size=len(score))) / 2)
            onset = draw_trait(rng, "time-to-event", score.to_numpy(), events=0.05).astype(int)
            sheet = sheet.join(onset.add_suffix(draw))
            classes, timed = {"case": 1, "control": 0}, {name: f"{name}{draw}" for name in onset}
            traits[f"status{draw}"] = {"status": f"ill{draw}"} | classes
            traits[f"skewed{draw}"] = {"value": f"level{draw}"}
            traits[f"onset{draw}"] = timed | classes
        sheet.to_csv(folder / "drawn.tsv", sep="\t", index=False)
        config["phenotypes"] = {"file": str(folder / "drawn.tsv"), "cohort": "site"}
        run = Workflow(folder, config | {"traits": traits}).run("gene_tests")
        for name in traits:
            genes, masks = (
                run.of_trait(name).table(f"association/{each}")
                for each in ("genes.tsv", "gene_tests.tsv.gz")
            )
            columns = {"gene": genes["p"]} | {test: masks[f"p_{test}"] for test in TESTS}
            tables += [
                pd.DataFrame({"kind": name[:-1], "test": test, "p": p})
                for test, p in columns.items()
            ]
            tables.append(
                pd.DataFrame(
                    {"kind": name[:-1], "test": "studies", "p": [genes["p_confirmed"].min()]}
                )
            )
    for (kind, test), p in pd.concat(tables).groupby(["kind", "test"], sort=False)["p"]:
        if test == "studies":
            yield f"{kind}, studies with a false gene", f"{np.sum(p <= 0.05)} of {len(p)}"
        else:
            rates = ", ".join(
                f"{np.mean(p < level) / level:.2f}" for level in (0.05, 1e-2, 1e-3, 1e-4)
            )
            inflation = chdtri(1, p.median()) / chdtri(1, 0.5)
            yield (
                f"{kind}, {len(p):,} {test} p-values under 0.05 to 1e-4, over chance",
                f"{rates}; lambda {inflation:.2f}",
            )
