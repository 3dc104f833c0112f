"""The command line: it parses, calls the engine or a tool, and prints. One module for each verb."""

from mupq.cli.dispatch import VERBS, main

__all__ = ["VERBS", "main"]
