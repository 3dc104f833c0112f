"""Repeats a stored run: plans it, says what differs here, measures, and compares the figures."""

from mupq.rerun.differences import differences, later_differences
from mupq.rerun.plan import Choices, Plan, admitted, plan
from mupq.rerun.repeating import repeat
from mupq.rerun.verdict import Verdict, judged

__all__ = [
    "Choices",
    "Plan",
    "Verdict",
    "admitted",
    "differences",
    "judged",
    "later_differences",
    "plan",
    "repeat",
]
