"""Fits a line by gradient descent. Each epoch pauses for a second, in place of real work."""

import argparse
import os
import random
import time

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--epochs", type=int, required=True)
parser.add_argument("--day", required=True, help="chooses the data")
args = parser.parse_args()

random.seed(args.day)
points = [(x / 100, 3 * x / 100 + random.gauss(0, 0.05)) for x in range(100)]
slope = 0.0
for epoch in range(1, args.epochs + 1):
    slope -= sum(2 * x * (slope * x - y) for x, y in points) / len(points)
    print(f"epoch {epoch} of {args.day}: slope {slope:.3f}")
    time.sleep(1)

with open(os.environ["YARNSUBMIT_OUTPUT"], "a") as outputs:  # noqa: PTH123
    print(f"slope={slope:.3f}", file=outputs)
