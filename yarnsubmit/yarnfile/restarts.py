"""The properties of a service that decide whether YARN starts its containers again."""

FAILURE_THRESHOLD = "yarn.service.container-failure-per-component.threshold"
# Without these, YARN would silently run a failed or even a finished replica again.
RUN_ONCE = {
    "yarn.service.am-restart.max-attempts": "1",
    "yarn.service.container-failure.retry.max": "0",
    FAILURE_THRESHOLD: "0",
}


def replacing(max_replacements: int) -> dict[str, str]:
    """With these, YARN replaces a container that has failed, and a master that has been lost.

    YARN cannot be told from inside that a job has failed for good. The replacements of such a job exit at once, until
    they have passed the threshold under each master. The ResourceManager allows two masters by default.
    """
    return RUN_ONCE | {
        FAILURE_THRESHOLD: str(max_replacements),
        # The master would otherwise shun a node after three failures, and then wait forever if no other node fits.
        "yarn.service.node-blacklist.threshold": str(max_replacements),
        "yarn.service.am-restart.max-attempts": "5",
        "yarn.service.am-failure.validity-interval-ms": str(6 * 3600 * 1000),  # earlier masters are then forgiven
        # A new master waits this long for a container that was lost together with its predecessor.
        "yarn.service.container-recovery.timeout.ms": "20000",
    }
