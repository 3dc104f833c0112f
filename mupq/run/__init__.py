"""The run stage: harness programs run over a connection, and yield check results and samples."""

from mupq.run.checks import CheckResult, Tested
from mupq.run.harness import Harness, Iterations
from mupq.run.measuring import Settings, measure

__all__ = ["CheckResult", "Harness", "Iterations", "Settings", "Tested", "measure"]
