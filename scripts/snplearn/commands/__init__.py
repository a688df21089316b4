"""The `snplearn` command. Each subcommand is imported only when it runs."""
