"""Rank variants by association, adjusted for covariates, cohort and PCs."""

from dataclasses import replace

from snplearn.association.score_test import ScoreTests, neg_log10_p
from snplearn.association.units import Ranking
from snplearn.core.settings import Section
from snplearn.methods.leaders import Leaders
from snplearn.methods.view import View


def rank(views: list[View], settings: Section, depth: int) -> list[Ranking]:
    """One pass over the genotypes serves every split. Importance is -log10 p."""
    first = views[0]
    genotypes = first.genotypes.take(first.places)
    tests = ScoreTests(genotypes.sample_count, [view.tested for view in views])
    leaders = Leaders(len(views), depth)
    for span, chi2 in genotypes.scan(
        lambda span: (span, tests.test(genotypes.exact(span)).chi2), first.threads, "GWAS"
    ):
        leaders.add(first.places[span], chi2)
    return [replace(each, importance=neg_log10_p(each.importance)) for each in leaders.rankings()]
