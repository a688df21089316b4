"""From a config to jobs. Only rules, step scripts and commands import this."""
