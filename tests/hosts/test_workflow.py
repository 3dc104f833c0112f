"""The GitHub Actions workflow is valid."""

import subprocess

import pytest

from mupq import paths
from tests.hosts import tools

pytestmark = pytest.mark.system


def complaints(workflow):
    actionlint = tools.from_conda_forge("actionlint", "1.7.12")
    done = subprocess.run([actionlint, "-"], input=workflow, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_actionlint_passes_the_workflow_and_not_a_broken_one():
    workflow = (paths.data_root() / ".github/workflows/arm.yml").read_text()
    assert complaints(workflow) == (0, "")
    status, message = complaints(workflow.replace("ubuntu-24.04-arm", "ubuntu-on-arm"))
    assert status == 1
    assert "ubuntu-on-arm" in message
