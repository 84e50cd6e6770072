"""Real clusters for the tests, each sealed in namespaces of its own. See docs/testing.md."""

from tests.testbed.availability import unavailable

__all__ = ["unavailable"]
