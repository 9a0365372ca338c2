"""No omp that speaks to Tern can be installed, so its two APIs meet the extension as doubles."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from rigs import toolchain


@pytest.mark.parametrize("api", ["described", "reactive", "plain"])
def test_a_card_is_drawn_and_operated(api, tmp_path):
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "CUECARD_HOME"), str(tmp_path))
    command = [toolchain.node(), Path(__file__).with_name("doubles.mjs"), api, sys.executable]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True)
    assert done.stdout.endswith("passed\n"), done.stderr
