"""A stand-in for a storage driver: `python provisioner.py KUBECONFIG FOLDER` gives each claim FOLDER/NAMESPACE/NAME.

The class `shared` has every access mode. The class `one-node` waits for a pod, binds the volume to that pod's node, and
cannot be shared between nodes.
"""

import http.client
import json
import shutil
import ssl
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

NAME = "example.com/folders"
CLASSES = {"shared": "Immediate", "one-node": "WaitForFirstConsumer"}
DEFAULT_CLASS = "shared"


class Provisioner:
    def __init__(self, kubeconfig, root):
        self.root, self.cluster = root, kubeconfig["clusters"][0]["cluster"]
        self.token = kubeconfig["users"][0]["user"]["token"]
        self.tls = ssl.create_default_context(cafile=self.cluster["certificate-authority"])

    def call(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(self.cluster["server"] + path, data, headers, method=method)
        return urllib.request.urlopen(request, context=self.tls)

    def send(self, method, path, body=None):
        try:
            self.call(method, path, body).close()
        except urllib.error.HTTPError as error:
            if error.code not in (403, 404, 409):  # done before, or its namespace is going
                raise

    def serve(self):
        for name, mode in CLASSES.items():
            default = {"storageclass.kubernetes.io/is-default-class": str(name == DEFAULT_CLASS).lower()}
            body = {"metadata": {"name": name, "annotations": default}, "provisioner": NAME, "volumeBindingMode": mode}
            self.send("POST", "/apis/storage.k8s.io/v1/storageclasses", body)
        with self.call("GET", "/api/v1/persistentvolumeclaims?watch=true") as events:
            for event in map(json.loads, events):
                claim = event["object"]
                if event["type"] == "ERROR":
                    return
                if claim["spec"].get("storageClassName") in CLASSES:
                    (self.remove if event["type"] == "DELETED" else self.provide)(claim)

    def folder(self, claim):
        return self.root / claim["metadata"]["namespace"] / claim["metadata"]["name"]

    def provide(self, claim):
        metadata, spec = claim["metadata"], claim["spec"]
        node = metadata.get("annotations", {}).get("volume.kubernetes.io/selected-node")
        is_local = spec["storageClassName"] == "one-node"
        if spec.get("volumeName") or metadata.get("deletionTimestamp") or (is_local and not node):
            return
        reference = {"kind": "PersistentVolumeClaim", **{key: metadata[key] for key in ("namespace", "name", "uid")}}
        if spec.get("selector") or (is_local and any(mode.endswith("Many") for mode in spec["accessModes"])):
            event = {
                "metadata": {"name": metadata["uid"]},
                "involvedObject": reference,
                "type": "Warning",
                "reason": "ProvisioningFailed",
                "message": f'failed to provision volume with StorageClass "{spec["storageClassName"]}": '
                + ("claim Selector is not supported" if spec.get("selector") else "access mode not supported"),
            }
            self.send("POST", f"/api/v1/namespaces/{metadata['namespace']}/events", event)
            return
        self.folder(claim).mkdir(parents=True, exist_ok=True)
        self.folder(claim).chmod(0o777)
        volume = {
            "storageClassName": spec["storageClassName"],
            "accessModes": spec["accessModes"],
            "capacity": spec["resources"]["requests"],
            "claimRef": reference,
            "hostPath": {"path": str(self.folder(claim))},
        }
        if is_local:
            term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}]}
            volume["nodeAffinity"] = {"required": {"nodeSelectorTerms": [term]}}
        self.send("POST", "/api/v1/persistentvolumes", {"metadata": {"name": f"pvc-{metadata['uid']}"}, "spec": volume})

    def remove(self, claim):
        shutil.rmtree(self.folder(claim), ignore_errors=True)
        self.send("DELETE", f"/api/v1/persistentvolumes/pvc-{claim['metadata']['uid']}")


if __name__ == "__main__":
    provisioner = Provisioner(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
    while True:
        with suppress(OSError, http.client.HTTPException, ValueError):  # the API server is restarting
            provisioner.serve()
        time.sleep(0.5)
