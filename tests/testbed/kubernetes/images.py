"""The images that every node has. Nothing can be pulled."""

import hashlib
import json
import platform
import shutil
import sys
from pathlib import Path

from tests.testbed.hadoop.docker import THIN_IMAGE, lay_out_thin_image
from tests.testbed.system import SYSTEM_PATH, TENSORFLOW, run, system_program, write_file

PAUSE_IMAGE = "localhost/pause:1"
ENTRYPOINT_IMAGE = "localhost/python-entrypoint:1"  # the thin image, with the ENTRYPOINT python3


def shared_folders():
    """What every container sees read-only, so that images can be nearly empty."""
    wanted = {Path("/usr"), Path(sys.base_prefix), TENSORFLOW}
    return sorted(folder for folder in wanted if folder.exists() and wanted.isdisjoint(folder.parents))


def pack(folder):
    """Write `images.tar`, in the format of `docker save`."""
    thin, pause = lay_out_thin_image(folder / "thin"), folder / "pause"
    pause.mkdir()
    shutil.copy(system_program("busybox"), pause)
    # Like the real one, it reaps the orphans of a pod whose containers share their processes.
    reaper = ["/busybox", "sh", "-c", "trap exit TERM; while :; do /busybox sleep 86400 & wait; done"]
    images = {THIN_IMAGE: (thin, []), ENTRYPOINT_IMAGE: (thin, ["python3"]), PAUSE_IMAGE: (pause, reaper)}
    _save(folder, images)


def pack_with_files(folder, name, files):
    """Write `images.tar`, which holds the thin image with these texts at these paths."""
    root = lay_out_thin_image(folder / "thin")
    for path, text in files.items():
        write_file(root / path.lstrip("/"), text)
    _save(folder, {name: (root, [])})
    return folder / "images.tar"


def _save(folder, images):
    (archive := folder / "images").mkdir()
    manifest = [_image(archive, name, root, entrypoint) for name, (root, entrypoint) in images.items()]
    write_file(archive / "manifest.json", json.dumps(manifest))
    run("tar", "-C", archive, "-cf", folder / "images.tar", *sorted(path.name for path in archive.iterdir()))


def _image(archive, name, root, entrypoint):
    stem = name.partition("/")[2].partition(":")[0]
    layer = archive / f"{stem}.tar"
    run("tar", "-C", root, "-cf", layer, ".")
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": {"Env": [f"PATH={SYSTEM_PATH}"], "Entrypoint": entrypoint},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer.read_bytes()).hexdigest()}"]},
    }
    write_file(archive / f"{stem}.json", json.dumps(config))
    return {"Config": f"{stem}.json", "RepoTags": [name], "Layers": [layer.name]}
