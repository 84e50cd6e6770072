"""Decides whether a failure is followed by a restart. Everything here is a pure function."""

from typing import List, Optional

from ..config import Json
from ..result import EXTERNAL_CAUSES, Verdict

RECOVERABLE_CAUSES = ("exit", "memory", "hang", *EXTERNAL_CAUSES)


def failure(verdict: Verdict, exit_code: Optional[int], time: str) -> Json:
    return {
        "cause": verdict.cause,
        "replica": verdict.culprit,
        "reason": verdict.reason,
        "exit_code": exit_code,
        "time": time,
    }


def refusal(policy: Json, failures: List[Json]) -> Optional[str]:
    """Say why the last of these failures ends the step. Return None if the commands start again."""
    last = failures[-1]
    losses = sum(each["cause"] in EXTERNAL_CAUSES for each in failures)
    if last["cause"] in EXTERNAL_CAUSES:
        return f"restarts.max_losses ({policy['max_losses']}) is used up" if losses > policy["max_losses"] else None
    if last["cause"] == "exit" and last["exit_code"] in policy["never_on"]:
        return "restarts.never_on has that code"
    return f"restarts.limit ({policy['limit']}) is used up" if len(failures) - losses > policy["limit"] else None


def final_verdict(failures: List[Json], why: str) -> Verdict:
    """Later failures are often only effects of the first, so that is named too."""
    last = failures[-1]
    reason = f"{last['reason']}, and {why}"
    if len(failures) > 1:
        reason += f"; the first failure was: {failures[0]['reason']}"
    return Verdict(last["cause"], last["replica"], reason)
