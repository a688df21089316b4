"""What the Snakefile and its steps need. Nothing heavy is imported here."""
