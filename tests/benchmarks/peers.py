"""Other mixed models, run on a workflow's genotypes, people and covariates."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import numpy as np
import pandas as pd

from benchmarks.timing import THREADS, cost
from support import read

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(THREADS)
PATIENCE = 300  # seconds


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
        (folder / name).symlink_to(genotypes.with_name(name))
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
