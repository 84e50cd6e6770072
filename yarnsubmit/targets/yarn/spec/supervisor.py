"""A bash function that supervises the command of a replica that has no agent.

Such a job must work without Python, but YARN's launch script needs bash anyway. The function runs the command in a
process group of its own and passes signals on to it. If the command exits with 0 after it was told to end, the function
exits with 143, because YARN would count the unfinished job as a success.

A watchdog in a third process group kills the command if the function itself is killed. It also ends the command once
YARN has lost the container, by the same two signs as agent/node_manager.py, so that a retry never runs beside it.

The variables that are set before the command starts have a prefix, so that they change none of the job's.
"""

from __future__ import annotations

_SLEEP = "command -p sleep"  # `command -p` finds a program whatever the job has set PATH to
_KILL_AFTER_SECONDS = 3

_FORWARD_SIGNALS = (
    "_ys_stopping=0 _ys_signalled=1",
    # A signal can come between the start of the command and the assignment that follows it.
    "_ys_forward() { kill -$1 -${_ys_job:-$!}; }",
    'for _ys_name in QUIT USR1 USR2; do trap "_ys_forward $_ys_name; _ys_signalled=1" $_ys_name; done',
    # A second signal can interrupt the trap, so the flag is tested and set in one step.
    "for _ys_name in HUP INT TERM; do "
    'trap "((_ys_stopping++)) || _ys_forward $_ys_name; _ys_signalled=1" $_ys_name; done',
)

_WAIT = (
    "while ((_ys_signalled)); do _ys_signalled=0; wait $_ys_job; code=$?; done",  # a signal interrupts `wait`
    # A shell dies of the signal at once, but the programs that it started may still be saving their state.
    f"while ((_ys_stopping)) && kill -0 -$_ys_job; do {_SLEEP} 0.1; done",
    "kill -0 -$_ys_job || kill -KILL -$watchdog",  # the watchdog stays only if the command has left processes behind
    "exit $((_ys_stopping && !code ? 143 : code))",
)


def _probe_node_manager(pause: float) -> str:
    """A loop that prints a line whenever the NodeManager answers a request, even if only by hanging up."""
    ask = (
        "exec 3<>/dev/tcp/$NM_HOST/$port || exit",
        "printf 'GET /ws/v1/node/info HTTP/1.0\\r\\n\\r\\n' >&3",
        f"read -n1 -t {pause:g} <&3",
        "(($? <= 128))",  # a higher status means that the time ran out
    )
    on_any_port = f"for port in $NM_HTTP_PORT $NM_PORT; do ({'; '.join(ask)}) && echo && break; done"
    return f"while :; do {on_any_port}; {_SLEEP} {pause:g}; done"


def _watchdog(node_timeout: float) -> str:
    # The probes have a process of their own, so that one that hangs delays nothing. Silence is counted in rounds of
    # half a second, because the time of day may jump.
    watch = (
        "if read -t 0.5; then silent=1; elif ((silent)); then ((silent++)); fi",
        f'[ -e "$marker" ] && ((silent <= {round(2 * node_timeout)})) || break',
        '((silent != 1)) || : >"$marker"',  # so that no cleaner of old files removes it
    )
    watch_and_kill = (
        f"while kill -0 $$; do {'; '.join(watch)}; done",
        f"kill -TERM $$ && {_SLEEP} {_KILL_AFTER_SECONDS}",  # the function is still there if the container was lost
        f"{_SLEEP} 0.2",
        "kill -KILL -$_ys_job -$group",
    )
    lines = (
        "trap '' HUP INT PIPE TERM",
        "command -pv sleep || exit",
        "group=$BASHPID silent=0 marker=$HOME.yarnsubmit",
        ': >"$marker" || marker=/',
        f"{_probe_node_manager(min(5, node_timeout / 5))} | {{ {'; '.join(watch_and_kill)}; }}",
    )
    return "; ".join(lines)


def supervised(command: str, *, node_timeout: float) -> str:
    """Return one line of bash that runs the command and exits. `node_timeout` limits the NodeManager's silence."""
    body = (
        *_FORWARD_SIGNALS,
        "set +e -m",  # with -m, each background job gets its own process group
        'exec -- "$@" & _ys_job=$!',
        f"{{ {_watchdog(node_timeout)}; }} &>/dev/null & watchdog=$!",
        "set +m",
        "exec 2>/dev/null",
        *_WAIT,
    )
    return f"_ys_run() {{ {'; '.join(body)}; }}; _ys_run {command}"
