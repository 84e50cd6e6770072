"""Decides what runs and when, on any target: submit, poll, retry, time out, resume."""
