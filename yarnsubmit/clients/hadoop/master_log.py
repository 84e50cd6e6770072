"""Reads what became of each container from the application master's log. YARN keeps exit codes nowhere else."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from yarnsubmit.clients.hadoop.containers import Container, ExitStatus

# Hadoop's default executor silently ignores an image. It leaves this file in the container's folder.
NO_DOCKER_SIGN = "default_container_executor.sh"

_ASSIGNED = re.compile(r"Assigned (container_\w+) to component instance (\S+) and launch on host ([^\s:]+)")
_ENDED = re.compile(r"\[COMPINSTANCE (\S+) ?: (container_\w+)\] (succeeded|failed) without retry")
_REPLACED = re.compile(r"\[COMPINSTANCE (\S+) ?: (container_\w+)\]: \S+ completed\. Reinsert back to pending list")
_REPLACED_STATUS = re.compile(r" exitStatus=(-?[0-9]{1,9}), diagnostics=(.*)")
_EXIT_STATUS = re.compile(r", ExitStatus: (-?[0-9]{1,9}), IP: ")
_FINAL = re.compile(r"exiting Service Master\.*\s*, final status=(Succeeded|Failed)\s*$")
_LAUNCH_FAILED = re.compile(r"\[COMPINSTANCE \S+ ?: (container_\w+)\]: Failed to launch container")
_EXCEPTION = re.compile(r"(?:[\w$]+\.)+([\w$]*(?:Exception|Error)\b.*)")
# "Resoure" is Hadoop's own spelling.
_INVALID = re.compile(r"(?:Invalid(?:Label)?Resourc?eRequest|ResourceNotFound)Exception\)?: (.*)")
_MAX_LINE_LENGTH = 2**16
_MAX_DIAGNOSTICS_LENGTH = 16_000


@dataclass
class MasterLog:
    containers: dict[str, Container] = field(default_factory=dict)  # the latest container of each replica
    failures: list[str] = field(default_factory=list)  # replicas, in the order in which they failed
    replaced: dict[str, Container] = field(default_factory=dict)  # the latest one of each that was to be replaced
    final: Literal["succeeded", "failed"] | None = None  # the master's own verdict on the service
    invalid_request: str | None = None
    has_false_success: bool = False  # YARN has counted a failed container as a success
    has_our_docker_command: bool = False  # the logged spec has our command for an image; a run may have no record
    launch_errors: dict[str, str] = field(default_factory=dict)  # by container, if the master could not launch it
    has_text: bool = False
    _replacing: Container | None = None  # the container whose exit status is on the next line
    _partial_line: bytes = b""
    _reporting: Container | None = None  # the container whose report of several lines is being read
    _awaits_exception: str | None = None  # the container whose launch error comes next

    def feed(self, chunk: bytes) -> None:
        self.has_text |= bool(chunk)
        *lines, partial_line = (self._partial_line + chunk).split(b"\n")
        self._partial_line = partial_line[:_MAX_LINE_LENGTH]
        for line in lines:
            self._read(line[:_MAX_LINE_LENGTH].decode(errors="replace"))

    def _read(self, line: str) -> None:
        if not self.containers and NO_DOCKER_SIGN in line:
            self.has_our_docker_command = True
        # The job's own text must not be taken for YARN's. It is in each report, and in the spec's indented lines.
        if self._reporting:
            self._read_report(self._reporting, line)
        elif self._replacing and (found := _REPLACED_STATUS.match(line)):
            self._replacing.exit_status, self._replacing.diagnostics = int(found[1]), found[2]
            self._replacing = None
        elif not line[:1].isspace():
            self._read_entry(line)

    def _read_entry(self, line: str) -> None:
        if found := _ASSIGNED.search(line):
            self.containers[found[2]] = Container(found[1], found[3])
        elif found := _LAUNCH_FAILED.search(line):
            self._awaits_exception = found[1]
        elif self._awaits_exception and (found := _EXCEPTION.match(line)):
            self.launch_errors[self._awaits_exception] = found[1][:_MAX_DIAGNOSTICS_LENGTH]
            self._awaits_exception = None
        elif found := _REPLACED.search(line):
            known = self.containers.get(found[1])
            node = known.node if known and known.id == found[2] else None
            self._replacing = self.replaced[found[1]] = Container(found[2], node, "failed")
        elif found := _ENDED.search(line):
            container = self._mark_ended(found[1], found[2], succeeded=found[3] == "succeeded")
            if line[found.end() :].strip() == ", exitStatus=null":  # it never reached a node, so no report follows
                cause = self.launch_errors.get(container.id, "the application master's log does not say why")
                container.exit_status = ExitStatus.UNKNOWN
                container.diagnostics = f"Failed to launch container: {cause}"
            else:
                self._reporting = container
                self._read_report(container, line.partition("Diagnostics: ")[2] or line)
        elif self.containers and (found := _FINAL.search(line)):
            if self.final is None:
                self.final = "succeeded" if found[1] == "Succeeded" else "failed"
        elif found := _INVALID.search(line):
            self.invalid_request = found[1]

    def _read_report(self, container: Container, line: str) -> None:
        """A report consists of the container's diagnostics, followed by its exit status."""
        status = _EXIT_STATUS.search(line)
        if len(container.diagnostics) < _MAX_DIAGNOSTICS_LENGTH:
            container.diagnostics += (line[: status.start()] if status else line) + "\n"
        if status:
            container.exit_status = int(status[1])
            self._reporting = None
            self._correct_false_success(container)

    def _correct_false_success(self, container: Container) -> None:
        """YARN counts exit 0 as success even from a process that it was killing, such as one that saves its state."""
        memory_kill = container.memory_kill_status
        if not (memory_kill or container.ending_signal):
            return
        if container.state == "succeeded":
            self.has_false_success = True
            self.failures += [name for name, known in self.containers.items() if known is container]
        container.state = "failed"
        container.exit_status = memory_kill or container.exit_status

    def _mark_ended(self, replica: str, container_id: str, *, succeeded: bool) -> Container:
        """Return the container to which the report belongs."""
        if replica not in self.containers or self.containers[replica].id != container_id:
            self.containers[replica] = Container(container_id)
        container = self.containers[replica]
        if container.state != "running":
            return Container(container_id)  # only the first report counts, so this one is thrown away
        container.state = "succeeded" if succeeded else "failed"
        if not succeeded:
            self.failures.append(replica)
        return container
