"""The command line: one module for each verb, and a few that they share."""

from mupq.cli.dispatch import VERBS, main

__all__ = ["VERBS", "main"]
