"""Native Yarnfiles: checking them, planning them, and working on their services."""
