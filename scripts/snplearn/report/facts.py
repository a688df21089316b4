"""What one trait's report passes on to the page that compares the traits."""

from snplearn.core.facts import Facts


class TraitSummary(Facts, frozen=True, ser_json_inf_nan="constants"):
    kind: str
    people: int
    described: str
    model: str  # the best on validation people
    measure: tuple[float, float, float]  # its adjusted one, with the interval
    heritability: tuple[float, float]  # with its standard error
    loci: int
    genes: list[str] | None  # confirmed by their rare variants, if those were tested
    inflation: float
    gain: str  # over the covariates and APOE, as a sentence
    findings: list[str]
    cautions: list[str]
    checks: list[tuple[str, str, bool]]  # topic, outcome and whether that is fine


class Answer(Facts, frozen=True):
    """Of all traits together, for the terminal."""

    findings: list[str]
    cautions: list[str]
