"""Reads the replies that both of the ResourceManager's APIs give."""

from __future__ import annotations

from yarnsubmit.clients.hadoop.reply import Reply, TryAgain
from yarnsubmit.errors import CredentialsError, RefusedError


def required_field(reply: Reply, key: str) -> object:
    """Return a field of a successful reply. Any other reply raises its error."""
    if reply.status not in (200, 202) or key not in reply.json:
        raise error_for(reply)
    return reply.json[key]


def error_for(reply: Reply) -> Exception:
    """Return the error to raise for a reply that the caller did not expect."""
    if reply.status == 403:
        return CredentialsError(
            f"the ResourceManager does not allow this ({reply})",
            hint="check which user you log in as, and that user's rights",
        )
    if reply.status == 405:
        return RefusedError(
            f"the ResourceManager does not allow this HTTP method ({reply})",
            hint="it must allow POST, PUT and DELETE; on Dataproc, have them added to "
            "yarn.resourcemanager.webapp.methods-allowed",
        )
    if is_refusal(reply) and reply.status != 404:  # a gateway gives 404 while it starts
        return RefusedError(f"the ResourceManager refused the request ({reply})", hint="its log may say more")
    if reply.status < 300:
        return TryAgain(f"its reply is not the JSON of a ResourceManager: {reply}")
    return TryAgain(str(reply))


def is_refusal(reply: Reply) -> bool:
    """A client error is final, unless it only reports a timeout or a rate limit."""
    return 400 <= reply.status < 500 and reply.status not in (408, 429, 499)
