"""Tells the client in which containers the replicas have run, so that it can find their logs."""

from typing import Dict, List

from ..config import Json, index_of, role_of


def replaced(state: Json, current: Dict[str, Json]) -> List[Json]:
    """The containers in which a command has run, by the journal's `state`, and which `current` ones have replaced."""
    newly = [
        {"name": name, "role": role_of(name), "index": index_of(name), "state": "failed", **_place(old)}
        for name, old in state["used"].items()
        if old["native_id"] != current.get(name, old)["native_id"]
    ]
    return [*state["replaced"], *newly]


def add_to_result(document: Json, state: Json, current: Dict[str, Json]) -> Json:
    """YARN replaces a failed container even after the result, so its own latest container may have run nothing."""
    last = {name: _place(each) for name, each in {**state["used"], **current}.items() if each["native_id"]}
    replicas = [{**replica, **last.get(replica["name"], {})} for replica in document["replicas"]]
    return dict(document, replicas=replicas, replaced=replaced(state, current))


def _place(container: Json) -> Json:
    return {"node": container["host"], "native_id": container["native_id"]}
