"""Each limit refuses, says so, and stays small. benchmarks/limits.py measures the time."""

import pytest

from tests.limits.cases import CASES
from tests.limits.refusal import MOST_MIB, provoke


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(name, tmp_path):
    case = CASES[name]
    refusal = provoke(case, tmp_path)
    assert (refusal.code, case.message in refusal.message) == (case.code, True), refusal.message[-1000:]
    assert len(refusal.message) < 2**20
    assert refusal.mib <= MOST_MIB
