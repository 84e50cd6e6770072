"""Entry point in a pod. The order is a line on stdin. Streams, and then the answer, use stdin and stdout."""

import fcntl
import json
import os
import sys

from .orders import carry_out

REFUSED = 3  # the exit code that says: the answer is on stderr, since a stream may have been cut short


def main() -> None:
    # Held to the end, so that a client can wait until a broken copy has cleared up before it removes the pod.
    fcntl.flock(os.open("/", os.O_RDONLY), fcntl.LOCK_EX)
    order = json.loads(sys.stdin.buffer.readline().decode())
    answer = carry_out(order, sys.stdin.buffer, sys.stdout.buffer.writelines)
    print(json.dumps(answer), file=sys.stderr if "error" in answer else sys.stdout)
    sys.exit(REFUSED if "error" in answer else 0)
