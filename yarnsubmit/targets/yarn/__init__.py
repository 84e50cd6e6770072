"""Hadoop YARN native services, over REST."""
