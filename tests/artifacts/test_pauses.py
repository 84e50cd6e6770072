"""When a path that a command is writing counts as being at rest."""

from yarnsubmit.agent.artifacts.schedule import Pauses

TICK = 0.05


def quiet_moments(state_at, seconds, idle=0):
    pauses = Pauses(max_wait=5, started=0)
    moments = [round(number * TICK, 2) for number in range(int(seconds / TICK))]
    return [now for now in moments if pauses.is_quiet(state_at(now), now, idle)]


def test_a_path_is_at_rest_two_seconds_after_its_last_change():
    assert quiet_moments(lambda now: {"file": min(now, 1)}, 4)[0] == 3


def test_a_path_that_has_long_been_idle_is_still_watched_for_a_moment():
    assert quiet_moments(lambda now: {"file": 1}, 1, idle=60)[0] == 0.15


def test_a_file_that_stays_open_or_keeps_changing_is_never_at_rest():
    assert quiet_moments(lambda now: None, 60) == []
    assert quiet_moments(lambda now: {"file": now}, 60) == []


def test_a_busy_writer_is_caught_between_its_checkpoints_and_not_inside_one():
    """Each second it writes one file of a checkpoint, and the other one 0.25 seconds later."""
    moments = quiet_moments(lambda now: {"data": int(now), "index": int(now + 0.75)}, 20)
    assert moments and moments[0] >= 5
    assert all(now % 1 > 0.25 for now in moments)


def test_the_gaps_in_a_slow_checkpoint_do_not_count_for_a_writer_that_has_rested_before():
    """It writes one checkpoint at once. From the fifth second on, it writes a file of the next every 0.4 seconds."""
    moments = quiet_moments(lambda now: {"files": int(now / 0.4) if now > 5 else now > 1}, 30)
    assert moments and max(moments) <= 5
