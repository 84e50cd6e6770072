"""A two-node Kubernetes cluster whose pods really run."""
