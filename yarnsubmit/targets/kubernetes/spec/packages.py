"""Where a step's installed packages are kept: in ConfigMaps if they are small, and otherwise on a ReadWriteOnce claim.

Runs share the ConfigMaps. Each run has its own claim, which only the lead mounts, so the others may be on any node.
"""

from __future__ import annotations

import json
import shlex

from yarnsubmit.model.base import Json
from yarnsubmit.model.plan import Step, Upload
from yarnsubmit.targets.kubernetes import names

_MAX_SMALL_ARCHIVE_BYTES = 8 * 2**20
_SHARED = "yarnsubmit-packages"
_RUN_RELAY = "import sys; sys.path.insert(0, sys.argv.pop(1)); from yarnsubmit_agent.package_relay import main; main()"


def is_large(archive: Upload) -> bool:
    return archive.size > _MAX_SMALL_ARCHIVE_BYTES


def large_archives(step: Step) -> list[Upload]:
    found = (role.package_archive for role in step.roles)
    return list(dict.fromkeys(archive for archive in found if archive and is_large(archive)))


def run_claim(run: str, step: Step) -> str | None:
    """The claim that holds the step's large archives, if it has any."""
    digests = [archive.digest for archive in large_archives(step)]
    return f"{run}.packages.{_hash(step, *digests)}" if digests else None


def shared_claim(archive: Upload, step: Step, storage_class: str | None) -> str:
    return f"{_SHARED}.{_hash(step, archive.digest, storage_class)}"


def _hash(step: Step, *content: str | None) -> str:
    """A volume may be tied to the node that first used it, so a lead that asks for other nodes gets another claim."""
    return names.short_hash(json.dumps([*content, step.roles[0].nodes], sort_keys=True))


def config_maps(archive: Upload) -> list[str]:
    """Their contents, joined in this order, are the archive."""
    content = names.short_hash(archive.digest) if archive.digest else "not-installed"
    return names.part_names(f"{_SHARED}.{content}", archive.size)


def download_command(python: str, agent: str, agent_settings: Json, archive: Upload, path: str) -> str:
    """The shell line with which a replica gets an archive from the lead."""
    store, timeout = agent_settings["store"], agent_settings["start_timeout"]
    arguments = (agent, store["pod"], store["lead"], timeout, archive.stored_name, archive.size, path)
    return shlex.join([python, "-I", "-S", "-c", _RUN_RELAY, *map(str, arguments)])
