"""What the member and the coordinator know of artifacts. A job that has none never imports the rest."""

from typing import Dict, List, NamedTuple, Optional

from ..loop import Loop


class Report(NamedTuple):
    saved: List[int]  # the positions of the paths that have a save
    warnings: List[str]
    error: Optional[str]


class Hooks:
    """The hooks of a job without artifacts, which do nothing. `Keeper` overrides them, and documents them."""

    saves = False  # whether `finish` has anything to do

    def take_over(self, term: int) -> Optional[str]:
        return None

    def prepare(self, key: str) -> Optional[str]:
        return None

    def idle_seconds(self) -> float:
        return float("inf")

    def grace_has_begun(self) -> None:
        pass

    def command_has_started(self, loop: Loop) -> None:
        pass

    def command_is_ending(self) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def written_files(self) -> List[str]:
        return []

    def finish(self, is_good: bool, has_succeeded: bool, written: Dict[str, List[str]]) -> Report:
        return Report([], [], None)
