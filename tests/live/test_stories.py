import json
import subprocess
import sys
from pathlib import Path


def test_a_short_run_of_stories_loses_no_key_and_no_answer():
    command = ["unshare", "-rm", sys.executable, Path(__file__).with_name("stories.py"), "20"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert all(counts[name] > 5 for name in ("delivered", "kills", "full disks", "locks", "cut links"))
