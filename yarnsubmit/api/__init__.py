"""The library's front end. `yarnsubmit` re-exports its public names."""

import logging

# Without a handler, Python itself would print our warnings in a program that has not set up logging.
logging.getLogger("yarnsubmit").addHandler(logging.NullHandler())
