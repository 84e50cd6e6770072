"""The benchmark `sweeping`, on YARN."""

from benchmarks.sweeping import run

__all__ = ["run"]
