"""Yarnfiles, TFJobs and Arena command lines, as job files."""
