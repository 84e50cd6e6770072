"""What can go wrong on HDFS. The servers' messages may quote a URL with its token, so only names are passed on."""

import re
from typing import Set, Type

BAD_LOGINS = {"InvalidToken", "AuthorizationException", "SecurityException", "HTTP 401"}
STANDBY = {"StandbyException", "ObserverRetryOnActiveException"}
_FULL = "the DataNodes' disks are full"
END_OF_FILE = "the offset is past the end of the file"


class HdfsError(Exception):
    """The text names the path, and never holds a URL or a token."""

    def __init__(self, operation: str, path: str, problem: str) -> None:
        said = f"a quota is used up ({problem})" if "Quota" in problem else problem
        super().__init__(f"WebHDFS {operation} of {path} failed: {said}")
        self.operation = operation
        self.path = path
        self.problem = problem


class NotFound(HdfsError):
    """The path, or a folder that it needs, does not exist."""


class Exists(HdfsError):
    """The name is taken."""


class Denied(HdfsError):
    """The login is not accepted, or it lacks a permission."""


class NoSpace(HdfsError):
    """A quota is used up, or the DataNodes' disks are full."""


class Unavailable(HdfsError):
    """HDFS cannot be reached, or is out of service for now, as it is in safe mode. Trying again may help."""


# Only an active NameNode that has accepted our login gives these answers, so there is no point in asking another.
FINAL = {
    "FileNotFoundException": NotFound,
    "FileAlreadyExistsException": Exists,
    "AccessControlException": Denied,
    "DSQuotaExceededException": NoSpace,
    "NSQuotaExceededException": NoSpace,
    "QuotaByStorageTypeExceededException": NoSpace,
    "QuotaExceededException": NoSpace,
    _FULL: NoSpace,
    "ParentNotDirectoryException": HdfsError,
    "PathIsNotEmptyDirectoryException": HdfsError,
    "InvalidPathException": HdfsError,
    END_OF_FILE: HdfsError,
}

# For these problems the name of the exception says too little, or a DataNode has wrapped it in another.
_BY_TEXT = (
    (rb"The DiskSpace quota of", "DSQuotaExceededException"),
    (rb"The NameSpace quota", "NSQuotaExceededException"),
    (rb"There are [1-9]\d* datanode\(s\) running and (0|no) node\(s\) are excluded", _FULL),
    (rb"must both be directories", "FileAlreadyExistsException"),
    (rb"is not a directory\)", "ParentNotDirectoryException"),
    (rb"Offset=\d+ out of the range", END_OF_FILE),
)


def problem_in(status: int, body: bytes) -> str:
    """Name the problem that a reply reports."""
    found = re.search(rb'"exception"\s*:\s*"(\w+)"', body)
    name = found.group(1).decode() if found else f"HTTP {status}"
    if name != "FileNotFoundException":
        for pattern, problem in _BY_TEXT:
            if re.search(pattern, body):
                return problem
    return name


def network_problem(error: Exception) -> str:
    # str(error) is not used, because it may quote the URL.
    return getattr(error, "strerror", None) or type(error).__name__


def kind_of(problems: Set[str]) -> Type[HdfsError]:
    """Choose the error for a request that no NameNode has carried out."""
    from_active = problems - STANDBY
    return Denied if from_active and from_active <= BAD_LOGINS else Unavailable
