"""Finds out what a machine can do, and what would fix the rest."""

from mupq.doctor.findings import Finding, State, as_text
from mupq.doctor.host import host_findings
from mupq.doctor.measuring import counter_findings

__all__ = ["Finding", "State", "as_text", "counter_findings", "host_findings"]
