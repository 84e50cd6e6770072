"""Start, enter and stop the test clusters.

python -m tests.testbed                      list the clusters
python -m tests.testbed install              fetch what the clusters of `make test` need
python -m tests.testbed NAME up              install what is missing, then start
python -m tests.testbed NAME exec CMD...     run CMD on the edge node
python -m tests.testbed NAME kill DAEMON     rm1, node2, namenode, kdc, ...
python -m tests.testbed NAME start DAEMON
python -m tests.testbed NAME down            the logs stay until the next `up`
python -m tests.testbed down                 every cluster
"""

import os
import sys
import time
from contextlib import suppress

from tests.testbed.availability import Unavailable
from tests.testbed.locks import lock
from tests.testbed.registry import AT_RELEASE, CLUSTERS
from tests.testbed.system import ClusterError


def install(cluster):
    with suppress(Unavailable):  # its tests say why
        cluster.require()
        cluster.install()


def up(cluster):
    began = time.monotonic()
    cluster.require()
    with lock(cluster.name):
        if not cluster.is_up():
            cluster.up()
    print(f"{cluster.name} is up after {time.monotonic() - began:.0f} s")


def down(cluster):
    with lock(cluster.name):
        cluster.down()


def execute(cluster, argv):
    """The caller's environment stays, but for its proxies, which the cluster cannot reach."""
    inherited = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    edge = cluster.env()
    env = inherited | edge | {"PATH": f"{edge['PATH'].partition(':')[0]}:{os.environ['PATH']}"}
    command = cluster.command(argv)
    os.execve(command[0], command, env)


def main(argv):
    match argv:
        case []:
            for name, cluster in CLUSTERS.items():
                print(f"{name:<15}{'up' if cluster.is_up() else 'down'}")
        case ["install"]:
            for name, cluster in CLUSTERS.items():
                if name not in AT_RELEASE:  # those are installed when they start
                    install(cluster)
        case ["down"]:
            for cluster in CLUSTERS.values():
                down(cluster)
        case [name, "up"] if name in CLUSTERS:
            up(CLUSTERS[name])
        case [name, "down"] if name in CLUSTERS:
            down(CLUSTERS[name])
        case [name, "exec", *command] if name in CLUSTERS and command:
            execute(CLUSTERS[name], command)
        case [name, "kill", daemon] if name in CLUSTERS:
            CLUSTERS[name].kill(daemon)
        case [name, "start", daemon] if name in CLUSTERS:
            CLUSTERS[name].start(daemon)
        case _:
            sys.exit(f"{__doc__}\nNAME is one of: {', '.join(CLUSTERS)}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Unavailable as error:
        sys.exit(f"this machine cannot run the cluster: {error}")
    except ClusterError as error:
        sys.exit(str(error))
