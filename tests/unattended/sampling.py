"""Seeded choices. YARNSUBMIT_FAULT_SEED changes them, and YARNSUBMIT_ALL_FAULTS=1 makes each sample the whole."""

import os
import random


def dice(*about):
    return random.Random(f"{os.environ.get('YARNSUBMIT_FAULT_SEED', '1')} {about}")


def sample(cases, count):
    return dice("sample").sample(cases, len(cases) if os.environ.get("YARNSUBMIT_ALL_FAULTS") == "1" else count)
