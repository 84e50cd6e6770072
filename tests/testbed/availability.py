"""What happens to a test whose needs this machine cannot meet."""

import os


class Unavailable(Exception):
    """This machine cannot run the cluster; the message says why."""


def unavailable(reason):
    """Skip the test, or fail it in CI, where a skip would pass unnoticed."""
    import pytest  # slow to import, and the command line does without it

    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason, allow_module_level=True)
