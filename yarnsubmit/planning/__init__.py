"""A job and a profile become a plan: steps of fully resolved roles."""
