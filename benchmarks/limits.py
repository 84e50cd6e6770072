"""How soon, and in how much memory, input past each limit is refused: whole processes. Needs no cluster."""

import sys
import tempfile
from pathlib import Path

from tests.limits.cases import CASES
from tests.limits.refusal import MOST_MIB, provoke

MOST_SECONDS = 2


def run(names=()):
    met = []
    for name in names or CASES:
        case = CASES[name]
        with tempfile.TemporaryDirectory() as folder:
            found = provoke(case, Path(folder))
        is_refused = found.code == case.code and case.message in found.message
        met.append(is_refused and found.seconds <= MOST_SECONDS and found.mib <= MOST_MIB)
        note = "" if met[-1] else "missed" if is_refused else f"exit {found.code}: {found.message[-120:]!r}"
        print(f"{name:<36} {found.seconds:5.2f} s {found.cpu_seconds:5.2f} CPU s {found.mib:5.0f} MiB  {note}".rstrip())
    return all(met)


if __name__ == "__main__":
    sys.exit(not run(sys.argv[1:]))
