"""R's SKAT, as an oracle and a peer."""

import os
import shutil
import subprocess

import numpy as np
import pandas as pd

from snplearn.association.set_tests import MOST_POOLED
from support import ROOT

RSCRIPT = shutil.which("Rscript", path=f"{ROOT}/.venv/r-skat/bin{os.pathsep}{os.environ['PATH']}")
_SCRIPT = """
suppressMessages(library(SKAT))
# Its own call of Davies's method asks for 1e-6, and fails for a smaller p.
if (Sys.getenv("EXACT") == "True") {
  davies <- SKAT:::SKAT_davies
  assignInNamespace("SKAT_davies", function(q, lambda, ...) davies(q, lambda, lim = 1e7, acc = 1e-12), "SKAT")
}
people <- read.csv("people.csv")
null <- SKAT_Null_Model(y ~ ., people, out_type = commandArgs(TRUE)[1], Adjustment = FALSE)
calls <- list(
  burden = function(Z) SKAT(Z, null, r.corr = 1),
  skat = function(Z) SKAT(Z, null),
  skat_o = function(Z) SKAT(Z, null, method = "SKATO")
)[commandArgs(TRUE)[-1]]
sets <- file("sets", "rb")
rows <- NULL
for (size in scan("sizes", quiet = TRUE)) {
  Z <- matrix(readBin(sets, "double", size * nrow(people), size = 4), nrow(people))
  Z[Z < 0] <- NA
  start <- proc.time()[["elapsed"]]
  p <- sapply(calls, function(call) suppressWarnings(call(Z))$p.value)
  rows <- rbind(rows, c(p, seconds = proc.time()[["elapsed"]] - start))
}
write.csv(rows, "p.csv", row.names = FALSE)
"""


def has_skat():
    return (
        RSCRIPT
        and not subprocess.run([RSCRIPT, "-e", "library(SKAT)"], capture_output=True).returncode
    )


def r_skat(folder, group, sets, *tests, exact=False):
    """The p of each test and the `seconds` of them all, for each set of (variants, people) calls."""
    folder.mkdir(exist_ok=True)
    pd.DataFrame(group.covariates).assign(y=group.trait.values).to_csv(
        folder / "people.csv", index=False
    )
    with open(folder / "sets", "wb") as file, open(folder / "sizes", "w") as sizes:
        for calls in sets:
            calls.astype(np.float32).tofile(file)
            print(len(calls), file=sizes)
    (folder / "script.R").write_text(_SCRIPT)
    kind = "D" if group.trait.kind.has_cases else "C"
    alone = os.environ | {"OPENBLAS_NUM_THREADS": "1", "EXACT": str(exact)}
    subprocess.run(
        [RSCRIPT, "script.R", kind, *tests], cwd=folder, env=alone, check=True, capture_output=True
    )
    (folder / "sets").unlink()
    return pd.read_csv(folder / "p.csv")


def pooled(calls):
    """With the rarest variants summed into one, as snplearn gives them to SKAT."""
    rarest = calls.clip(0).sum(axis=1) <= MOST_POOLED
    mean = calls.mean(axis=1, where=calls >= 0, keepdims=True)
    pool = np.where(calls < 0, mean, calls)[rarest].sum(axis=0, keepdims=True)
    return np.r_[calls[~rarest], pool[: int(pool.any())]]
