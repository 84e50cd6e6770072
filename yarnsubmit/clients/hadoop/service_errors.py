"""The errors of the Services API. It answers most of them with HTTP 500, so only their text tells them apart."""

from __future__ import annotations

import re

from yarnsubmit.errors import ConflictError, RefusedError, UnreachableError

APPLICATION_ID = re.compile(r"application_[0-9]+_[0-9]+")
_NAME_TAKEN = re.compile(
    r"already taken|already exists|does not have any open files|No lease on|is not the lease owner|AlreadyBeingCreated"
)
_REFUSED = re.compile(
    r"Failed to submit application_\S+ to YARN|unknown queue|non-leaf queue|cannot submit applications"
    r"|does not have permission to submit|larger than configured max|Invalid resource request|For input string"
    r"|quota .* is exceeded|rejected by (a mapping rule|placement rules)|Failed to place application",
    re.IGNORECASE,
)
# Each file system has its own words for this. A missing spec, in .yarn/services, comes from a race between two POSTs.
_MISSING_FILE = re.compile(
    r"^(?!.*/\.yarn/services/).*(does not exist|No such file or directory|FileNotFound|File not found|Wrong FS)"
)
_BAD_QUEUE = re.compile(r"unknown queue|non-leaf queue")
_ALREADY_GONE = re.compile(r"already stopped|doesn't exist|does not exist|not found|Invalid format", re.IGNORECASE)


class NameTaken(ConflictError):
    """A service of this name exists, or another client is creating it just now."""


class ServiceRefused(RefusedError):
    """The Services API refused the request, and started nothing."""

    def __init__(self, message: str, diagnostics: str, status: int, *, hint: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.diagnostics = diagnostics
        self.status = status


class BadQueue(ServiceRefused):
    """The service's queue does not exist, or is a parent queue, which takes no applications."""


class AlreadyStarted(ServiceRefused):
    """The service could not be started, because it is running."""


class ServiceUnreadable(UnreachableError):
    """The ResourceManager is up, but cannot describe this service: its master is down, or its spec is broken."""

    def __init__(self, name: str, diagnostics: str) -> None:
        super().__init__(f"YARN cannot describe the service {name} just now ({diagnostics})", hint="try again")
        self.diagnostics = diagnostics


class EmptySpec(ServiceUnreadable):
    """The stored spec is an empty file: the service is being created, or its creation was interrupted."""


class ForgottenApplication(ServiceUnreadable):
    """Before Hadoop 3.3, this is the answer for a service whose application the ResourceManager has forgotten."""

    def __init__(self, name: str, diagnostics: str, app_id: str) -> None:
        super().__init__(name, diagnostics)
        self.app_id = app_id


def means_name_taken(diagnostics: str) -> bool:
    return bool(_NAME_TAKEN.search(diagnostics))


def means_refused(diagnostics: str) -> bool:
    """Any other text with HTTP 500 may come from a failure halfway through the submission."""
    return bool(_REFUSED.search(diagnostics) or _MISSING_FILE.search(diagnostics))


def means_already_gone(diagnostics: str) -> bool:
    return bool(_ALREADY_GONE.search(diagnostics))


def name_taken(name: object) -> NameTaken:
    return NameTaken(f"YARN already has a service named {name}", hint="delete it, or use another name")


def creation_refused(name: object, diagnostics: str, status: int) -> ServiceRefused:
    message = f"YARN refused {name}: {diagnostics}"
    if _BAD_QUEUE.search(diagnostics):
        return BadQueue(message, diagnostics, status, hint="correct that and submit again")
    if _MISSING_FILE.search(diagnostics):
        hint = "YARN looks for files only on fs.defaultFS; check the path, and that `webhdfs` leads to that file system"
        return ServiceRefused(message, diagnostics, status, hint=hint)
    return ServiceRefused(message, diagnostics, status, hint="correct that and submit again")


def change_refused(name: str, diagnostics: str, status: int) -> ServiceRefused:
    kind = AlreadyStarted if "already exists" in diagnostics else ServiceRefused
    return kind(f"YARN refused to change {name}: {diagnostics}", diagnostics, status)


def unreadable(name: str, diagnostics: str) -> ServiceUnreadable:
    if "No content to map" in diagnostics:
        return EmptySpec(name, diagnostics)
    if app_id := APPLICATION_ID.search(diagnostics):
        return ForgottenApplication(name, diagnostics, app_id[0])
    return ServiceUnreadable(name, diagnostics)
