"""Reads the replies of WebHDFS, and turns its Java exceptions into our errors."""

from __future__ import annotations

import re

from yarnsubmit.clients.hadoop.reply import Reply, TryAgain
from yarnsubmit.errors import CredentialsError, RefusedError

_TEMPORARY = ("IOException", "RetriableException", "ConnectException", "EOFException", "BlockMissingException")
_DENIED = ("AccessControlException", "SecurityException", "AuthorizationException")


def required_field(reply: Reply, key: str, path: str) -> object:
    if reply.status != 200 or key not in reply.json:
        raise error_for(reply, path)
    return reply.json[key]


def is_absent(reply: Reply) -> bool:
    """A gateway's own 404 says nothing about the file."""
    return reply.status >= 400 and reply.exception == "FileNotFoundException"


def is_from_standby(reply: Reply) -> bool:
    """An Observer NameNode counts as a standby."""
    return bool(
        re.search("Standby|ObserverRetry", reply.exception) or re.search("state (standby|observer)", reply.message)
    )


def error_for(reply: Reply, path: str) -> Exception:
    """Return the error to raise for a reply that the caller did not expect."""
    exception = reply.exception
    message = reply.message
    if is_from_standby(reply):
        return TryAgain("it is on standby")
    if exception == "SafeModeException" or "in safe mode" in message:
        return TryAgain("HDFS is in safe mode, and takes no changes until it leaves it")
    if "QuotaExceeded" in exception or "QuotaExceededException" in message:
        return RefusedError(
            f"HDFS has no room for {path} ({message})", hint="delete old files, or ask for a larger quota"
        )
    if exception == "ParentNotDirectoryException" or "is not a directory" in message:
        return RefusedError(f"a file is in the way of {path} on HDFS ({message})", hint="move it away")
    if exception in _DENIED or (reply.status in (401, 403) and not exception):
        return CredentialsError(
            f"HDFS denies access to {path} ({message})",
            hint="check which user you log in as, and that the folder is that user's",
        )
    if exception and 400 <= reply.status < 500 and exception not in _TEMPORARY:
        return RefusedError(f"HDFS refused the request for {path} ({exception}: {message})", hint="check the path")
    if reply.status < 300:
        return TryAgain(f"its reply is not that of WebHDFS: {reply}")
    return TryAgain(str(reply))
