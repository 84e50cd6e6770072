import subprocess
import sys

SIGNALLED_IN_A_FINALIZER = """
import signal, time
import yarnsubmit.cli.app

class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
        time.sleep(120)

def wait_for_a_job():
    Garbage()
    time.sleep(120)

yarnsubmit.cli.app.run = wait_for_a_job
yarnsubmit.cli.main()
"""


def test_a_signal_that_arrives_inside_a_finalizer_is_still_obeyed():
    assert subprocess.run([sys.executable, "-c", SIGNALLED_IN_A_FINALIZER], capture_output=True).returncode == 143
