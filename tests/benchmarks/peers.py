"""Other mixed models, run on a workflow's genotypes, people and covariates."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import numpy as np
import pandas as pd

from benchmarks.timing import THREADS, cost
from support import ROOT, read

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(THREADS)
PATIENCE = 300  # seconds
BIGSNPR = str(ROOT / ".venv/r-bigsnpr/bin/Rscript")


def installed(name):
    if not (found := shutil.which(name)):
        print(f"  skipped: needs the program {name}", flush=True)
    return bool(found)


def export_people(workflow):
    """Write the trait and the covariates, cohort and PCs of those who passed QC, for PLINK's readers."""
    work, folder = next(workflow.results.glob("work/**/trait")), workflow.folder / "peers"
    genotypes = workflow.folder / workflow.config["genotypes"]
    folder.mkdir(exist_ok=True)
    samples = pd.read_parquet(work / "participants.parquet")
    ids = pd.DataFrame({"FID": 0, "IID": samples["sample"]})
    covariates = pd.DataFrame(np.load(work / "design.npy")).add_prefix("c")
    values = samples["status"].astype(int) if "status" in samples else samples["value"]
    ids.assign(status=values).to_csv(folder / "trait", sep=" ", index=False)
    ids.join(covariates).to_csv(folder / "covariates", sep=" ", index=False)
    # LDAK leaves out variants that share a name.
    sites = pd.read_csv(genotypes.with_suffix(".bim"), sep="\t", header=None)
    sites[1] = sites.index.astype(str).map("v{}".format)
    sites.to_csv(folder / "genotypes.bim", sep="\t", header=False, index=False)
    for name in ("genotypes.bed", "genotypes.fam"):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(genotypes.with_suffix(name[-4:]))
    return folder, list(covariates)


def ldak(workflow, *arguments):
    """Its seconds, on the people that `export_people` wrote."""
    folder = workflow.folder / "peers"
    files = ["--bfile", folder / "genotypes", "--pheno", folder / "trait"]
    files += ["--covar", folder / "covariates"]
    return cost("ldak", *arguments, *files, "--max-threads", THREADS).seconds


def bolt_predict_seconds(workflow):
    """LDAK's polygenic score with its tuning, on the training people of a workflow's one split."""
    out = export_people(workflow)[0] / "score"
    training = read(next(workflow.results.rglob("splits.tsv"))).query("role != 'test'")["sample"]
    pd.DataFrame({"FID": 0, "IID": training}).to_csv(
        f"{out}.keep", sep=" ", index=False, header=False
    )
    return ldak(workflow, "--bolt", out, "--keep", f"{out}.keep", "--LOCO", "NO")


def bolt_predict_scores(workflow):
    """By ID, from the effects that `bolt_predict_seconds` left."""
    out = workflow.folder / "peers/score"
    files = ["--scorefile", f"{out}.effects", "--bfile", out.with_name("genotypes")]
    cost("ldak", "--calc-scores", out, *files, "--power", 0)
    return pd.read_csv(f"{out}.profile", sep=r"\s+", index_col="ID2")["Profile_1"]


def _statistics_for(folder, statistics):
    """The outside file by the IDs of `export_people`. Its effect allele is ALT."""
    sites = pd.read_csv(folder / "genotypes.bim", sep="\t", header=None, dtype={0: str})
    sites = sites.set_axis(
        ["chromosome", "id", "cm", "base_pair_location", "effect_allele", "other_allele"], axis=1
    )
    return sites.reset_index(names="row").merge(read(statistics))


def mega_prs(workflow, statistics):
    """LDAK's MegaPRS with BayesR, on the study's LD: its seconds, and each ALT allele's effect by row."""
    folder = export_people(workflow)[0]
    table = _statistics_for(folder, statistics)
    columns = {"Predictor": table["id"], "A1": table["effect_allele"], "A2": table["other_allele"]}
    columns |= {"Z": table["beta"] / table["standard_error"], "n": table["n"]}
    pd.DataFrame(columns).to_csv(folder / "summary", sep=" ", index=False)
    table["id"].to_csv(folder / "used", index=False, header=False)
    usual = ["--extract", folder / "used", "--max-threads", THREADS]
    people = (folder / "genotypes.fam").read_text().splitlines(keepends=True)
    (folder / "panel").write_text("".join(people[:10_000]))
    panel = [
        "--bfile",
        folder / "genotypes",
        "--keep",
        folder / "panel",
        "--allow-many-samples",
        "YES",
    ]
    seconds = cost(
        "ldak", "--calc-cors", folder / "cors", "--window-kb", 3000, *panel, *usual
    ).seconds
    options = ["--model", "bayesr", "--power", -0.25, "--allow-ambiguous", "YES"]
    files = ["--summary", folder / "summary", "--cors", folder / "cors"]
    seconds += cost("ldak", "--mega-prs", folder / "mega", *files, *options, *usual).seconds
    return seconds, ldak_effects(folder / "mega.effects")


def ldak_effects(path):
    table = pd.read_csv(path, sep=r"\s+")
    return pd.Series(table.iloc[:, 4].to_numpy(), table["Predictor"].str[1:].astype(int))


_LDPRED2 = """
suppressMessages(library(bigsnpr))
options(bigstatsr.check.parallel.blas = FALSE, default.nproc.blas = NULL)
cores <- as.integer(commandArgs(TRUE)[1])
unlink(c("genotypes.bk", "genotypes.rds", "ld.sbk"))
study <- snp_attach(snp_readBed("genotypes.bed"))
given <- read.csv("outside.csv")
start <- proc.time()[["elapsed"]]
people <- head(rows_along(study$genotypes), 10000)
r <- snp_cor(study$genotypes, people, given$row + 1, size = 3000, ncores = cores,
             infos.pos = given$chromosome * 1e9 + given$base_pair_location)
r@x[is.na(r@x)] <- 0
ld <- as_SFBM(r, "ld", compact = TRUE)
h2 <- with(given, snp_ldsc(Matrix::colSums(r^2), nrow(r), (beta / beta_se)^2, n_eff, blocks = NULL))[["h2"]]
robust <- commandArgs(TRUE)[2] == "True"
chains <- snp_ldpred2_auto(ld, given, max(h2, 0.01), seq_log(1e-4, 0.2, 30), ncores = cores,
                           allow_jump_sign = FALSE, use_MLE = !robust,
                           shrink_corr = if (robust) 0.7 else 0.95)
reach <- sapply(chains, function(chain) diff(range(chain$corr_est)))
kept <- which(reach > 0.95 * quantile(reach, 0.95, na.rm = TRUE))
effect <- rowMeans(sapply(chains[kept], function(chain) chain$beta_est))
write.csv(data.frame(row = given$row, effect, seconds = proc.time()[["elapsed"]] - start), "ldpred2.csv")
"""


def ldpred2(workflow, statistics):
    """LDpred2-auto as its tutorial runs it, on the study's LD: its seconds, and the effects by row.

    Every chain diverges on LD from other haplotypes, so there it has the tutorial's robust settings.
    """
    folder, robust = export_people(workflow)[0], "real_ld" in str(statistics)
    table = _statistics_for(folder, statistics).rename(columns={"standard_error": "beta_se"})
    table.assign(n_eff=table["n"]).to_csv(folder / "outside.csv")
    (folder / "ldpred2.R").write_text(_LDPRED2)
    alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(
        [BIGSNPR, "ldpred2.R", str(THREADS), str(robust)],
        cwd=folder,
        env=alone,
        check=True,
        capture_output=True,
    )
    found = pd.read_csv(folder / "ldpred2.csv", index_col="row")
    return found["seconds"].iloc[0], found["effect"]


def kvik(workflow, binary="YES"):
    """LDAK-KVIK's two steps: their seconds, and each variant's p."""
    out = export_people(workflow)[0] / "kvik"
    seconds = ldak(workflow, "--kvik-step1", out, "--binary", binary)
    seconds += ldak(workflow, "--kvik-step2", out)
    table = pd.read_csv(f"{out}.step2.assoc", sep="\t", dtype={"Chromosome": str})
    names = {"Chromosome": "chrom", "Basepair": "pos", "Wald_P": "p"}
    return seconds, table.rename(columns=names)[list(names.values())]


def bolt_seconds(workflow):
    """BOLT-LMM's default, stopped at PATIENCE. Simulated variants have no LD scores but their own."""
    folder, covariates = export_people(workflow)
    command = ["bolt", "--bfile", folder / "genotypes", "--lmm", "--LDscoresUseChip"]
    command += ["--phenoFile", folder / "trait", "--phenoCol", "status"]
    command += [
        "--covarFile",
        folder / "covariates",
        *(f"--qCovarCol={name}" for name in covariates),
    ]
    command += ["--numThreads", str(THREADS), "--statsFile", folder / "bolt"]
    start = time.perf_counter()
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE)
    return time.perf_counter() - start


def gemma(folder, genotypes, trait, covariate=None):
    """GEMMA's z of each ALT allele by ID, with a kinship from the other autosomes, and its seconds.

    `trait` is in the order of the .fam.
    """
    sites = pd.read_csv(f"{genotypes}.bim", sep=r"\s+", header=None, dtype={0: str})
    pd.Series(trait).to_csv(folder / "trait", index=False, header=False, na_rep="NA")
    command = ["gemma", "-bfile", genotypes, "-p", folder / "trait", "-outdir", folder, "-o", "run"]
    if covariate is not None:
        np.savetxt(folder / "covariates", np.c_[np.ones(len(trait)), covariate])
        command += ["-c", folder / "covariates"]
    autosomes, found, seconds = sites[sites[0].str.isdecimal()], [], 0
    for _, own in autosomes.groupby(0):
        own[1].to_csv(folder / "own", index=False, header=False)
        autosomes[1].drop(own.index).to_csv(folder / "others", index=False, header=False)
        seconds += cost(*command, "-gk", 1, "-snps", folder / "others").seconds
        model = ["-k", folder / "run.cXX.txt", "-lmm", 1]
        seconds += cost(*command, *model, "-snps", folder / "own").seconds
        found.append(pd.read_csv(folder / "run.assoc.txt", sep="\t", index_col="rs"))
    table = pd.concat(found)
    return table["beta"] / table["se"], seconds
