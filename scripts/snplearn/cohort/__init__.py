"""The people of a study: phenotypes, quality control, kinship and splits."""
