"""What a person can be in a split."""

# A person's role in a split. Those from SURPLUS on are all `unused`, each for its own reason.
FIT, VALIDATION, TEST, SURPLUS, DROPPED_COHORT, RELATED_TO_TEST, NO_ROLE = range(7)
ROLES = ["fit", "validation", "test", *["unused"] * 4]
REASONS = [
    *[None] * 3,
    "surplus to the balance or size of the training set",
    "cohort too small or too one-sided to balance",
    "related to a test person",
    "neither train nor test in splits.column",
]

FINAL = 0  # in place of a split's number: the fit on everyone, which no one tests
