"""Kubernetes, with no operator."""
