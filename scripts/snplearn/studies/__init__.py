"""Side analyses. Each module has `run(context)`, which returns one table."""
