"""Runs the agents' real protocol code on a virtual clock, network and store. Only what lies below it is made up."""
