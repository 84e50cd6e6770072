"""The Kubernetes target: Indexed Jobs, with no operator and rights in one namespace only."""
