"""Errors, arrays, tables, seeds, threads and the base of the settings."""
