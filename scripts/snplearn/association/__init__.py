"""The null model, and the tests of variants and pairs that build on it."""
