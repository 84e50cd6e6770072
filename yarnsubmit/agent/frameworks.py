"""The variables by which each framework finds its peers."""

import json
from typing import Dict, List, Tuple

from .config import Config, role_of
from .wire import address

Peers = List[Tuple[str, str, int]]  # name, host and port; the chief first, and each role by index


def variables(config: Config, peers: Peers) -> Dict[str, str]:
    if config.framework is None or config.role == "tensorboard":
        return {}
    return {"tensorflow": tensorflow, "pytorch": pytorch}[config.framework](config, peers)


def tensorflow(config: Config, peers: Peers) -> Dict[str, str]:
    if len(peers) == 1:
        return {}
    cluster: Dict[str, List[str]] = {}
    for name, host, port in peers:
        # A chief hangs on an evaluator that is listed but not serving; an evaluator fails if it is not listed.
        if role_of(name) != "evaluator" or config.role == "evaluator":
            cluster.setdefault(role_of(name), []).append(address(host, port))
    task = {"type": config.role, "index": int(config.name.rpartition("-")[2])}
    return {"TF_CONFIG": json.dumps({"cluster": cluster, "task": task})}


def pytorch(config: Config, peers: Peers) -> Dict[str, str]:
    trainers = [peer for peer in peers if role_of(peer[0]) in ("chief", "worker")]
    names = [name for name, _, _ in trainers]
    if config.name not in names:
        return {}
    _, host, port = trainers[0]
    rank, size = str(names.index(config.name)), str(len(names))
    return {
        "MASTER_ADDR": host,
        "MASTER_PORT": str(port),
        "RANK": rank,
        "WORLD_SIZE": size,
        "LOCAL_RANK": "0",
        "PET_MASTER_ADDR": host,
        "PET_MASTER_PORT": str(port),
        "PET_NODE_RANK": rank,
        "PET_NNODES": size,
        "PET_NPROC_PER_NODE": str(max(1, config.gpus)),
    }
