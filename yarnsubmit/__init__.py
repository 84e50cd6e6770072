"""Run TensorFlow training on Hadoop YARN native services from one job file."""

__version__ = "0.1.0"
