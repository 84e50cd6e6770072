"""Measures rivals in turn, so that a change in the machine's load meets all alike."""

import statistics
import sys
from dataclasses import astuple
from pathlib import Path

from tests.measuring import Cost

INSTALLED = [Path(sys.executable).with_name("yarnsubmit")]


def in_turn(rounds, *contenders):
    """Each is called with the round's number, and returns its cost. Returns the medians of each."""
    results = [[astuple(contender(number)) for contender in contenders] for number in range(rounds)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*results, strict=True)]


def ours(site, *words, **options):
    return site.measure(*words, program=INSTALLED, **options)[1]
