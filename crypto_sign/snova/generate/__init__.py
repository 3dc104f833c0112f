"""Turns SNOVA's parameter table into scheme directories. Needs only the standard library."""
