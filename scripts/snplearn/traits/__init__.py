"""The trait, its covariates, and the splits of the people who have it."""
