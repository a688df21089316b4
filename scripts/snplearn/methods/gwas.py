"""Rank variants by logistic association, adjusted for covariates, cohort and PCs."""

from typing import Any

import pandas as pd

from snplearn.methods.leaders import Leaders
from snplearn.methods.view import View
from snplearn.stats.score_test import Sample, ScoreTests, neg_log10_p


def rank(views: list[View], settings: dict[str, Any], depth: int) -> list[pd.DataFrame]:
    """One pass over the genotypes serves every split. Importance is -log10 p."""
    first = views[0]
    genotypes = first.genotypes.take(first.places)
    samples = [Sample(view.fit.people, view.fit.status, view.fit.covariates) for view in views]
    tests, leaders = ScoreTests(genotypes.people, samples), Leaders(len(views), depth)
    for span, chi2 in genotypes.scan(
        lambda span: (span, tests.test(genotypes.exact(span)).chi2), first.threads, "GWAS"
    ):
        leaders.add(first.places[span], chi2)
    return [
        table.assign(importance=neg_log10_p(table["importance"])) for table in leaders.rankings()
    ]
