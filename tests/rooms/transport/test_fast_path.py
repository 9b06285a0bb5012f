import subprocess
import sys


def test_the_shortcut_keeps_order_logs_failures_and_leaves_no_cycle():
    command = [sys.executable, "-m", "tests.support.bare_daphne"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr
    assert "ZeroDivisionError" in run.stderr
