"""Quality control, kinship and principal components. Nothing here knows a trait."""
