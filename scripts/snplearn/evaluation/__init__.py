"""Judging models on test people. Only here, and in confirmation, is their trait seen."""
