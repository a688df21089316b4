"""The people of a simulated study: where they come from, their genotypes and their outcomes."""

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.core.arrays import MISSING, Calls, Floats
from snplearn.core.seeds import stream
from snplearn.simulate.design import Design

LINKAGE = 0.85  # the chance that a haplotype keeps its state from one variant to the next


class Population:
    """Draws genotypes for people in cohorts of mixed ancestry, some of them related."""

    def __init__(self, design: Design) -> None:
        self.design = design
        rng = stream(design.seed, "simulate", "people")
        sizes = np.linspace(2, 1, design.cohorts)
        self.cohort = rng.choice(design.cohorts, design.people, p=sizes / sizes.sum())
        minority_share = np.resize([0.1, 0.5, 0.25], design.cohorts)
        self.ancestry = (rng.random(design.people) < minority_share[self.cohort]).astype(int)
        chosen = rng.permutation(design.people)
        self.siblings = chosen[: 2 * design.siblings].reshape(2, -1)
        self.duplicates = chosen[2 * design.siblings :][: 2 * design.duplicates].reshape(2, -1)
        for first, second in (self.siblings, self.duplicates):
            self.ancestry[second] = self.ancestry[first]
        self.cohort[self.siblings[1]] = self.cohort[self.siblings[0]]
        self.samples = [f"sim{person + 1:06d}" for person in range(design.people)]

    def true_calls(self, variants: pd.DataFrame, rng: np.random.Generator) -> Calls:
        """(variants, people), for a run of variants that holds whole blocks."""
        people = self.design.people
        calls = np.zeros((len(variants), people), np.int8)
        frequency = self._frequency_by_ancestry(variants, rng)
        state, block = np.empty((2, people), np.float32), -1
        for row, variant in enumerate(variants[["block", "rare", "role", "id"]].to_numpy()):
            if variant[1]:
                carriers = rng.integers(people, size=rng.poisson(2 * people * frequency[row, 0]))
                calls[row, carriers] = 1
                continue
            if variant[0] != block:
                state, block = rng.random((2, people), np.float32), variant[0]
                shared = np.nonzero(rng.random((2, self.siblings.shape[1])) < 0.5)
            elif variant[2] != "apoe":
                # A uniform draw above LINKAGE is itself a fresh uniform state, once rescaled.
                draw = rng.random((2, people), np.float32)
                state = np.where(draw < LINKAGE, state, (draw - LINKAGE) / (1 - LINKAGE))
            haplotype, pair = shared
            state[haplotype, self.siblings[1, pair]] = state[haplotype, self.siblings[0, pair]]
            # The e2 marker takes the other end of the state, so it never shares e4's haplotype.
            level = 1 - state if variant[3] == "rs7412" else state
            calls[row] = (level < frequency[row, self.ancestry]).sum(axis=0, dtype=np.int8)
        calls[:, self.duplicates[1]] = calls[:, self.duplicates[0]]
        return calls

    def observed_calls(
        self, calls: Calls, variants: pd.DataFrame, rng: np.random.Generator
    ) -> Calls:
        """Add batch errors and missing calls."""
        seen = calls.copy()
        for row in np.flatnonzero(variants["role"] == "batch"):
            in_batch = self.cohort == rng.integers(self.design.cohorts)
            seen[row, in_batch & (calls[row] > 0) & (rng.random(len(in_batch)) < 0.5)] -= 1
        lost = rng.integers(seen.size, size=rng.poisson(seen.size * self.design.missing_rate))
        seen.reshape(-1)[lost] = MISSING
        return seen

    def outcomes(self, risk: Floats, e4: Calls, e2: Calls) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The phenotype table and the truth about people, given genetic log odds outside APOE."""
        design, people = self.design, self.design.people
        rng = stream(design.seed, "simulate", "outcomes")
        genetic = risk + e4 * np.log(design.e4_odds_ratio) + e2 * np.log(design.e2_odds_ratio)
        female = rng.random(people) < 0.55
        cohort_effect = np.resize([-0.6, 0.6, 0.0, -0.3, 0.4], design.cohorts)
        setting = design.confounding * (cohort_effect[self.cohort] + 0.8 * self.ancestry)
        log_odds = genetic + setting + 0.2 * female
        case = rng.random(people) < expit(log_odds - log_odds.mean() + design.log_odds)
        onset = 79 + design.onset_per_e4 * e4 + design.onset_per_e2 * e2
        onset += design.onset_per_log_odds * risk + rng.normal(0, 6, people)
        braak = 1.8 + 2.4 * case + 0.4 * (genetic - genetic.mean()) + rng.normal(0, 1, people)
        traits = pd.DataFrame(
            {
                "diagnosis": np.where(case, "AD", "CN"),
                "sex": np.where(female, "F", "M"),
                "onset": np.where(case, onset.round(1), np.nan),
                "braak": braak.round().clip(0, 6),
            }
        )
        person = np.arange(people)
        person[self.duplicates[1]] = self.duplicates[0]
        phenotypes = traits.iloc[person].reset_index(drop=True)
        phenotypes.insert(0, "IID", self.samples)
        phenotypes["site"] = [f"simulated_{cohort + 1}" for cohort in self.cohort]
        truth = pd.DataFrame(
            {"sample": self.samples, "ancestry": self.ancestry, "genetic_log_odds": genetic}
        )
        truth["e4"], truth["e2"] = e4, e2
        for name, (first, second) in (("sibling", self.siblings), ("duplicate", self.duplicates)):
            truth[f"{name}_of"] = pd.Series(np.take(self.samples, first), index=second, dtype="str")
        return phenotypes, truth

    def _frequency_by_ancestry(self, variants: pd.DataFrame, rng: np.random.Generator) -> Floats:
        mean = variants["frequency"].to_numpy()
        block = pd.factorize(variants["block"])[0]
        drift = rng.normal(size=(block.max() + 1, 2))[block]
        # Planted variants do not drift: that would give pairs a main effect and hide heterozygotes.
        planted = ~variants["role"].isin(["none", "batch", "polygenic"]).to_numpy()
        drift[np.isin(block, block[planted]) | variants["rare"].to_numpy()] = 0
        spread = np.sqrt(self.design.fst * mean * (1 - mean))
        frequency = mean[:, None] + spread[:, None] * drift
        return frequency.clip(mean[:, None] / 10, 0.95).astype(np.float32)
