"""The verdict rules of YARN, on replies recorded from real clusters by `tests/verdicts/yarn/record.py`.

A row starts from `recorded(...)`. Any method called on that is an edit, which derives a moment that is too costly
or too brief to record. A row with several moments shows them to one client in turn, and checks the last verdict.
"""

import pytest

from tests.verdicts.yarn.moments import recorded
from tests.verdicts.yarn.replay import replay

OLD, DOCKER = "yarn-3.1.1", "yarn-docker"

OUT_OF_MEMORY = "was killed for using more than its 256Mi of memory; raise resources.memory"
SWALLOWED = (
    "never ran its command: the image's ENTRYPOINT swallowed it, and YARN cannot override one; "
    'end the ENTRYPOINT with `exec "$@"`, or use `args`'
)
AWAITS_LOGS = "it has ended; waiting for its logs to confirm the outcome"
MAY_BE_MEMORY_KILL = (
    "its logs cannot be read, so it is not confirmed that its exit 0 was not its answer to a memory kill"
)
MAY_BE_SWALLOWED = "its logs cannot be read, so it is not confirmed that the image's ENTRYPOINT ran the command"
STOPPED_BY_USER = "Stopped by user alice (auth:SIMPLE)"
FOR_NOWHERE = "(cpus 1, memory 256Mi, gpus 1, example.com/fpga 1)"
LAST_WORD = "exiting Service Master"


def row(name, *moments, state, replicas, reason=None, final=True, blamed=None, **more):
    """`replicas` gives each one's name, state and exit code, if it has one."""
    expected = {"state": state, "final": final, "reason": reason, "failed_replica": blamed, "replicas": replicas}
    return pytest.param(moments, expected | {"cause": None, "fatal": None, "serving": False} | more, id=name)


def failure(name, *moments, blamed="worker-0", how, cause, **more):
    return row(name, *moments, state="failed", cause=cause, reason=f"{blamed} {how}", blamed=blamed, **more)


def live(name, *moments, **more):
    return row(name, *moments, final=False, **more)


def killed_by_alice(scenario):
    return f"Application {recorded(scenario).app['id']} was killed by user alice"


def ended_with_status(status):
    return recorded("exit_code").replacing("ExitStatus: 3,", f"ExitStatus: {status},")


def master_ended_with(status):
    return recorded("master_killed").replacing("exitCode: 137", f"exitCode: {status}")


ONE_REPLICA = [
    *(
        row(f"success on {on}", recorded("success", on=on), state="succeeded", replicas="worker-0 succeeded 0")
        for on in ("yarn-3.4.2", OLD, DOCKER)
    ),
    *(
        failure(
            f"exit 3 on {on}",
            recorded("exit_code", on=on),
            cause="exit",
            how="exited with 3",
            replicas="worker-0 failed 3",
        )
        for on in ("yarn-3.4.2", OLD, DOCKER)
    ),
    *(
        failure(
            f"{scenario} on {on}",
            recorded(scenario, on=on),
            cause="memory",
            how=OUT_OF_MEMORY,
            replicas="worker-0 failed",
        )
        for scenario in ("memory_kill", "memory_kill_answered_with_0")
        for on in ("yarn-3.4.2", OLD)
    ),
    *(
        failure(name, moment, cause="signal", how="received SIGTERM", replicas=f"worker-0 {state}")
        for name, moment, state in [
            ("a signal answered with 0", recorded("signal_answered_with_0"), "failed 143"),
            ("a signal, and no logs", recorded("signal_answered_with_0").without_logs(), "failed"),
            (
                "an ENTRYPOINT answers a signal with 0",
                recorded("entrypoint_answers_signal_with_0", on=DOCKER),
                "failed 0",
            ),
        ]
    ),
    row(
        "a thread dump is no interruption",
        recorded("entrypoint_answers_signal_with_0", on=DOCKER).replacing(
            "GRACEFUL_SHUTDOWN (SIGTERM)", "OUTPUT_THREAD_DUMP (SIGQUIT)"
        ),
        state="succeeded",
        replicas="worker-0 succeeded 0",
    ),
    row(
        "success followed from the start",
        *(recorded("success", moment) for moment in ("submitted", "running", "ended")),
        state="succeeded",
        replicas="worker-0 succeeded 0",
        native_id=recorded("success").app["id"],
        seconds=recorded("success").app["elapsedTime"] / 1000,
    ),
    row(
        "success is known before the application ends",
        recorded("success").still_running(),
        state="succeeded",
        replicas="worker-0 succeeded 0",
    ),
    failure(
        "a failure is known before the master's last word",
        recorded("exit_code").still_running().log_cut_before(LAST_WORD),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    row(
        "the master logs to serviceam.log",
        recorded("success").edited(master_log_file="serviceam.log"),
        state="succeeded",
        replicas="worker-0 succeeded 0",
    ),
    failure(
        "a kill for virtual memory",
        recorded("memory_kill").replacing("'PHYSICAL'", "'VIRTUAL'"),
        cause="memory",
        how="was killed for using more than its 256Mi of virtual memory; raise resources.memory",
        replicas="worker-0 failed",
    ),
    *(
        failure(f"status {status}", ended_with_status(status), cause="lost", how=how, replicas="worker-0 failed")
        for status, how in {
            -100: "was lost with its node",
            -101: "was lost with its node's disks",
            -102: "was preempted",
            -108: "was ended by its node to make room",
        }.items()
    ),
    failure(
        "status -1 with the exit code only in words",
        ended_with_status(-1),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    failure(
        "the job's own output is not taken for a launch fault",
        recorded("exit_code").replacing('"the cause"', '"No such image"'),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    failure(
        "the first report of a container stands",
        recorded("exit_code").log_followed_by(*ended_with_status(-100).log_from("without retry")),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    failure(
        "a log that lacks the container's start",
        recorded("exit_code")
        .edited(master_log=recorded("exit_code").log_from("without retry"))
        .with_app(diagnostics=""),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    failure(
        "a container that failed before it had a process",
        recorded("success")
        .replacing("succeeded without retry", "failed without retry")
        .replacing("Diagnostics: , ExitStatus: 0", "Diagnostics: No space left on device, ExitStatus: -1000"),
        cause="start_failed",
        how="could not be started: No space left on device",
        replicas="worker-0 failed",
    ),
    failure(
        "the job prints the memory kill of another container",
        recorded("exit_code").replacing(
            "the cause", "containerID=container_1_2] is running beyond physical memory limit"
        ),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
]

# The runner, not the target, marks a replica as stopped that was still running when its application ended.
FROM_OUTSIDE = [
    row(
        "timeout",
        recorded("timeout"),
        state="failed",
        cause="timeout",
        reason="timed out after 1m",
        replicas="worker-0 running",
    ),
    row(
        "the lifetime of a service without a record",
        recorded("timeout").without_record(),
        state="failed",
        cause="timeout",
        reason="its lifetime is over",
        replicas="worker-0 running",
    ),
    row(
        "application killed",
        recorded("application_killed"),
        cause="stopped",
        state="stopped",
        reason=killed_by_alice("application_killed"),
        replicas="worker-0 running",
    ),
    row(
        "application killed with no diagnostics",
        recorded("application_killed").with_app(diagnostics=""),
        cause="stopped",
        state="stopped",
        reason="it was killed",
        replicas="worker-0 running",
    ),
    row(
        "a container that ends with its application is not blamed",
        ended_with_status(-106).log_cut_before(LAST_WORD).with_app(state="KILLED", diagnostics="Killed by bob"),
        cause="stopped",
        state="stopped",
        reason="Killed by bob",
        replicas="worker-0 failed",
    ),
    *(
        row(
            f"service stopped on {on}",
            recorded("service_stopped", on=on),
            cause="stopped",
            state="stopped",
            reason=STOPPED_BY_USER,
            replicas="worker-0 running",
        )
        for on in ("yarn-3.4.2", OLD)
    ),
    row(
        "master killed",
        recorded("master_killed"),
        state="failed",
        cause="lost",
        reason="the application master was killed (exit 137)",
        replicas="worker-0 running",
    ),
    *(
        row(
            f"master ended with {status}",
            master_ended_with(status),
            state="failed",
            cause="other" if status == 1 else "lost",
            reason=f"the application master {how} (exit {status})",
            replicas="worker-0 running",
        )
        for status, how in {143: "was killed", -104: "ran out of memory", -102: "was preempted", 1: "failed"}.items()
    ),
    row(
        "failed before it had a master",
        recorded("success", "submitted").with_app(state="FAILED", amContainerLogs=None, diagnostics="Queue is\nfull"),
        state="failed",
        cause="other",
        reason="Queue is full",
        replicas="worker-0 pending",
    ),
    failure(
        "a container's own words are not taken for a stop",
        recorded("exit_code").without_record().without_logs().replacing("Exception message:", "Stopped by user"),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
]

WAITING = [
    live(
        "the master is starting",
        recorded("success", "submitted"),
        state="pending",
        reason="its application master is starting",
        replicas="worker-0 pending",
    ),
    live(
        "in the queue",
        recorded("success", "submitted").with_app(
            amContainerLogs=None,
            diagnostics="[Sat Dec 26 09:27:44 +0000 2026] Application is added to the scheduler and is not yet "
            "activated. Queue's AM resource limit exceeded.  Details : AM Partition = <DEFAULT_PARTITION>; ",
        ),
        state="pending",
        reason="waiting in the queue root.default: Application is added to the scheduler and is not yet activated. "
        "Queue's AM resource limit exceeded.",
        replicas="worker-0 pending",
    ),
    live(
        "no room for the only replica",
        recorded("no_room", "waiting"),
        state="pending",
        reason=f"waiting for room for worker-0 {FOR_NOWHERE}",
        replicas="worker-0 pending",
    ),
    live(
        "no room for one of two",
        recorded("no_room_for_one", "waiting"),
        state="pending",
        reason=f"waiting for room for worker-0 {FOR_NOWHERE}",
        replicas="chief-0 running, worker-0 pending",
    ),
    live(
        "the agents have not met yet",
        recorded("chief_ends_the_others", "running").without_document("started"),
        state="pending",
        reason="its containers are starting",
        replicas="chief-0 running, worker-0 running",
    ),
    *(
        live(f"running on {on}", recorded("success", "running", on=on), state="running", replicas="worker-0 running")
        for on in ("yarn-3.4.2", OLD, DOCKER)
    ),
    live(
        "running, by the master's log",
        recorded("success", "running").edited(service_readable=False),
        state="running",
        replicas="worker-0 running",
    ),
    live(
        "running, by the ResourceManager's count",
        recorded("success", "running").edited(service_readable=False).without_logs(),
        state="running",
        replicas="worker-0 pending",
    ),
    live(
        "a service of the same name but another application is ignored",
        recorded("no_room", "waiting").edited(service=recorded("success", "running").service),
        state="pending",
        reason=f"waiting for room for worker-0 {FOR_NOWHERE}",
        replicas="worker-0 pending",
    ),
]

WITH_THE_AGENT = [
    failure(
        "a loss is not explained by an exit 0",
        recorded("member_killed_with_its_agent")
        .replacing("failed without retry", "succeeded without retry")
        .replacing("ExitStatus: 137", "ExitStatus: 0")
        .with_document("result", reason="worker-1 was lost: it stopped answering"),
        blamed="worker-1",
        cause="lost",
        how="was lost: it stopped answering",
        replicas="worker-0 stopped 143, worker-1 failed",
    ),
    live(
        "running",
        recorded("chief_ends_the_others", "running"),
        state="running",
        replicas="chief-0 running, worker-0 running",
    ),
    row(
        "the chief ends the others",
        recorded("chief_ends_the_others", "running"),
        recorded("chief_ends_the_others"),
        state="succeeded",
        replicas="chief-0 succeeded 0, worker-0 stopped 143",
        outputs={"x": "1"},
    ),
    failure(
        "one of several fails",
        recorded("one_of_several_fails"),
        blamed="worker-1",
        cause="exit",
        how="exited with 3",
        replicas="worker-0 stopped 143, worker-1 failed 3",
    ),
    failure(
        "the result needs no logs",
        recorded("one_of_several_fails").forgotten().without_logs(),
        blamed="worker-1",
        cause="exit",
        how="exited with 3",
        replicas="worker-0 stopped 143, worker-1 failed 3",
    ),
    failure(
        "a missing output",
        recorded("missing_output"),
        cause="outputs",
        how="wrote no KEY=VALUE line to $YARNSUBMIT_OUTPUT for: x",
        replicas="worker-0 failed 0",
    ),
    failure(
        "memory kill of the lead",
        recorded("memory_kill_of_lead"),
        cause="memory",
        how=OUT_OF_MEMORY,
        replicas="worker-0 failed, worker-1 stopped 143",
    ),
    failure(
        "memory kill of a member",
        recorded("memory_kill_of_member"),
        blamed="worker-1",
        cause="memory",
        how=OUT_OF_MEMORY,
        replicas="worker-0 stopped 143, worker-1 failed",
    ),
    failure(
        "YARN's kill counts, although the agent blames a peer",
        recorded("memory_kill_of_member").with_document("result", culprit="worker-0", reason="worker-0 was lost"),
        blamed="worker-1",
        cause="memory",
        how=OUT_OF_MEMORY,
        replicas="worker-0 stopped 143, worker-1 failed",
    ),
    failure(
        "memory kill with no result",
        recorded("memory_kill_of_member").without_document("result"),
        blamed="worker-1",
        cause="memory",
        how=OUT_OF_MEMORY,
        replicas="worker-0 failed 143, worker-1 failed",
    ),
    failure(
        "a signal that YARN did not send",
        recorded("missing_output").with_document("result", cause="signal", reason="worker-0 received SIGTERM"),
        cause="signal",
        how="received SIGTERM",
        replicas="worker-0 failed 0",
    ),
    live(
        "a signal that YARN has not explained yet",
        recorded("memory_kill_of_member").still_running(2).log_cut_before("without retry"),
        state="running",
        cause="signal",
        reason="it is ending: worker-1 received SIGTERM",
        blamed="worker-1",
        replicas="worker-0 stopped 143, worker-1 failed 143",
    ),
    *(
        failure(
            f"a signal, and logs that {'may still' if later else 'will never'} explain it",
            recorded("memory_kill_of_member").without_logs(later=later),
            final=not later,
            blamed="worker-1",
            cause="signal",
            how="received SIGTERM",
            replicas="worker-0 stopped 143, worker-1 failed 143",
        )
        for later in (True, False)
    ),
    failure(
        "a member killed with its agent",
        recorded("member_killed_with_its_agent"),
        blamed="worker-1",
        cause="lost",
        how="exited with 137",
        replicas="worker-0 stopped 143, worker-1 failed 137",
    ),
    row(
        "application killed",
        recorded("several_killed"),
        cause="stopped",
        state="stopped",
        reason=killed_by_alice("several_killed"),
        replicas="worker-0 stopped 143, worker-1 stopped 143",
    ),
    row(
        "timeout",
        recorded("several_killed").with_app(diagnostics=recorded("timeout").app["diagnostics"]),
        state="failed",
        cause="timeout",
        reason="timed out after 10m",
        replicas="worker-0 stopped 143, worker-1 stopped 143",
    ),
    live(
        "TensorBoard serves",
        recorded("tensorboard_fails", "serving"),
        state="running",
        replicas="worker-0 running, tensorboard-0 running",
        tensorboard=recorded("tensorboard_fails").record["1.tensorboard.json"]["url"],
    ),
    live(
        "a failed TensorBoard does not end the job",
        recorded("tensorboard_fails", "running"),
        state="running",
        replicas="worker-0 running, tensorboard-0 failed",
    ),
    row(
        "a failed TensorBoard does not fail the job",
        recorded("tensorboard_fails"),
        state="succeeded",
        replicas="worker-0 succeeded 0, tensorboard-0 stopped 143",
        tensorboard=None,
    ),
]

IMAGES = [
    row("an ENTRYPOINT runs", recorded("entrypoint", on=DOCKER), state="succeeded", replicas="worker-0 succeeded 0"),
    failure(
        "swallowed", recorded("swallowed", on=DOCKER), cause="start_failed", how=SWALLOWED, replicas="worker-0 failed 0"
    ),
    failure(
        "swallowed with exit 1",
        recorded("swallowed_with_exit_1", on=DOCKER),
        cause="start_failed",
        how=SWALLOWED,
        replicas="worker-0 failed 1",
    ),
    failure(
        "swallowed without a record",
        recorded("swallowed", on=DOCKER).without_record(),
        cause="start_failed",
        how=SWALLOWED,
        replicas="worker-0 failed 0",
    ),
    live(
        "swallowed in one role, for which the others would wait",
        recorded("swallowed_in_one_role", "waiting", on=DOCKER),
        state="pending",
        reason="its containers are starting",
        cause="start_failed",
        fatal=f"worker-0 {SWALLOWED}",
        replicas="chief-0 running, worker-0 succeeded 0",
    ),
    failure(
        "exit 7 may be Docker's own, so the ENTRYPOINT is not blamed",
        recorded("swallowed_with_exit_1", on=DOCKER).replacing("ExitStatus: 1,", "ExitStatus: 7,"),
        cause="exit",
        how="exited with 7",
        replicas="worker-0 failed 7",
    ),
    row(
        "a site that does not aggregate the launch script's files",
        recorded("success", on=DOCKER).without_log_files("prelaunch.out"),
        state="succeeded",
        replicas="worker-0 succeeded 0",
    ),
    failure(
        "a missing image",
        recorded("missing_image", on=DOCKER),
        cause="start_failed",
        how="could not be started: Shell error output: Unable to find image 'localhost/absent:1' locally",
        replicas="worker-0 failed 7",
    ),
    failure(
        "a command on a cluster without Docker",
        recorded("command_without_docker"),
        cause="exit",
        how="exited with 78",
        replicas="worker-0 failed 78",
    ),
    failure(
        "an ENTRYPOINT on a cluster without Docker",
        recorded("entrypoint_without_docker"),
        cause="start_failed",
        how="ran outside its image: this cluster's nodes do not run Docker",
        replicas="worker-0 failed 0",
    ),
    live(
        "exit 0 from an image, and logs that may still come",
        recorded("swallowed", on=DOCKER).without_container_logs(later=True),
        state="running",
        reason=AWAITS_LOGS,
        replicas="worker-0 succeeded 0",
    ),
    row(
        "exit 0 from an image, and logs that will never come",
        recorded("swallowed", on=DOCKER).without_container_logs(),
        state="succeeded",
        reason=MAY_BE_SWALLOWED,
        replicas="worker-0 succeeded 0",
    ),
]

ONE_HAS_FAILED = recorded("yarnfile_failure", "running").edited(service_readable=False)

YARNFILES = [
    row(
        "a stop after a failure is a stop",
        ONE_HAS_FAILED.with_app(state="KILLED", diagnostics="Killed by bob"),
        state="stopped",
        cause="stopped",
        reason="Killed by bob",
        replicas="greeter-0 failed 3, slow-0 running",
    ),
    live(
        "only the log of a new master counts",
        ONE_HAS_FAILED,
        ONE_HAS_FAILED.log_cut_before("instance slow-0").replacing("_01_00000", "_02_00000"),
        state="pending",
        reason="waiting for room for slow-0 (cpus 1, memory 256Mi)",
        replicas="greeter-0 running, slow-0 pending",
    ),
    *(
        row(
            f"success on {on}", recorded("yarnfile_success", on=on), state="succeeded", replicas="greeter-0 succeeded 0"
        )
        for on in ("yarn-3.4.2", OLD)
    ),
    *(
        live(
            f"a failure does not end the other components on {on}",
            recorded("yarnfile_failure", "running", on=on),
            state="running",
            replicas="greeter-0 failed 3, slow-0 running",
        )
        for on in ("yarn-3.4.2", OLD)
    ),
    *(
        failure(
            f"failure on {on}",
            recorded("yarnfile_failure", "running", on=on),
            recorded("yarnfile_failure", on=on),
            blamed="greeter-0",
            cause="exit",
            how="exited with 3",
            replicas="greeter-0 failed 3, slow-0 succeeded 0",
        )
        for on in ("yarn-3.4.2", OLD)
    ),
    row(
        "a failure that YARN tolerates",
        recorded("yarnfile_failure").replacing("status=Failed", "status=Succeeded").with_app(finalStatus="SUCCEEDED"),
        state="succeeded",
        replicas="greeter-0 failed 3, slow-0 succeeded 0",
    ),
    failure(
        "a memory kill that YARN takes for a success",
        recorded("memory_kill_answered_with_0").without_record(),
        cause="memory",
        how="was killed for using more than its limit of memory; raise resources.memory",
        replicas="worker-0 failed",
    ),
    row(
        "without logs, a success names its doubt",
        recorded("yarnfile_success").without_logs(),
        state="succeeded",
        reason=MAY_BE_MEMORY_KILL,
        replicas="greeter-0 pending",
    ),
    live(
        "a stable service",
        recorded("yarnfile_service", "stable"),
        state="running",
        serving=True,
        replicas="greeter-0 running",
    ),
    live(
        "a stable service that will end by itself",
        recorded("yarnfile_service", "stable").replacing('"ALWAYS"', '"NEVER"'),
        state="running",
        replicas="greeter-0 running",
    ),
    live(
        "a service that is not stable yet",
        recorded("yarnfile_service", "stable").replacing('"STABLE"', '"STARTED"'),
        state="running",
        replicas="greeter-0 running",
    ),
    live(
        "a stable service that was flexed down",
        recorded("yarnfile_service", "stable").replacing('"replicas": 1', '"replicas": 2'),
        state="running",
        serving=True,
        replicas="greeter-0 running",
    ),
    row(
        "a stopped service",
        recorded("yarnfile_service", "stable"),
        recorded("yarnfile_service"),
        cause="stopped",
        state="stopped",
        reason=STOPPED_BY_USER,
        replicas="greeter-0 running",
        serving=False,
    ),
    live(
        "a container that the service no longer lists",
        recorded("yarnfile_failure", "running").without_logs(),
        recorded("yarnfile_failure", "running").without_logs().replacing("slow-0", "slow-1"),
        state="running",
        replicas="greeter-0 failed, slow-0 unknown, slow-1 running",
    ),
    live(
        "neither the service nor the log shows a container",
        recorded("yarnfile_failure", "running").without_logs().edited(service_readable=False),
        state="pending",
        reason="waiting for room for greeter-0, slow-0 (cpus 1, memory 256Mi)",
        replicas="greeter-0 pending, slow-0 pending",
    ),
    live(
        "a stable service that ends when its dominant component does",
        recorded("yarnfile_service", "stable").with_component(
            restart_policy="NEVER",
            configuration={"properties": {"yarn.service.container-state-report-as-service-state": "true"}},
        ),
        state="running",
        replicas="greeter-0 running",
    ),
]

LISTED_AS_FAILED = (
    recorded("success", "running").without_logs(later=True).replacing('"RUNNING_BUT_UNREADY"', '"FAILED"')
)

WITHOUT_LOGS = [
    live("a failure that only the service lists so far", LISTED_AS_FAILED, state="running", replicas="worker-0 failed"),
    failure(
        "a listed failure, and logs that may still give its cause",
        LISTED_AS_FAILED,
        recorded("success").without_logs(later=True).with_app(finalStatus="FAILED"),
        final=False,
        cause="other",
        how="failed",
        replicas="worker-0 failed",
    ),
    live(
        "a success that only the service reports so far",
        recorded("success", "running")
        .without_logs()
        .edited(service=recorded("success", "running").service | {"state": "SUCCEEDED"}),
        state="running",
        reason=AWAITS_LOGS,
        replicas="worker-0 running",
    ),
    live(
        "success, and logs that may still come",
        recorded("success").without_logs(later=True),
        state="running",
        reason=AWAITS_LOGS,
        replicas="worker-0 pending",
    ),
    failure(
        "the logs come, and show a memory kill",
        recorded("memory_kill_answered_with_0").without_logs(later=True),
        recorded("memory_kill_answered_with_0").edited(seconds_since_end=30),
        cause="memory",
        how=OUT_OF_MEMORY,
        replicas="worker-0 failed",
    ),
    live(
        "the client still waits after 119 s",
        recorded("success").without_logs(later=True),
        recorded("success").without_logs(later=True).edited(seconds_since_end=119),
        state="running",
        reason=AWAITS_LOGS,
        replicas="worker-0 pending",
    ),
    *(
        row(name, *moments, state="succeeded", reason=MAY_BE_MEMORY_KILL, replicas="worker-0 succeeded 0")
        for name, moments in {
            "success, and logs that will never come": [recorded("success").without_logs()],
            "the client stops waiting after 120 s": [
                recorded("success").without_logs(later=True),
                recorded("success").without_logs(later=True).edited(seconds_since_end=120),
            ],
            "a new client does not wait long after the end": [
                recorded("success").without_logs(later=True).edited(seconds_since_end=601)
            ],
        }.items()
    ),
    failure(
        "the diagnostics give the exit code",
        recorded("exit_code").without_logs(),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    *(
        row(
            f"failure, and logs that {'may still' if later else 'will never'} come",
            recorded("memory_kill").without_logs(later=later),
            state="failed",
            final=not later,
            cause="other",
            reason="a container failed",
            replicas="worker-0 pending",
        )
        for later in (True, False)
    ),
    row(
        "Hadoop 3.1 says ENDED for success and failure alike",
        recorded("success", on=OLD).without_logs(),
        state="unknown",
        reason="YARN reports ENDED, and no log that can be read shows how it ended",
        replicas="worker-0 pending",
    ),
    row("forgotten success", recorded("success").forgotten(), state="succeeded", replicas="worker-0 succeeded 0"),
    failure(
        "forgotten failure",
        recorded("exit_code").forgotten(),
        cause="exit",
        how="exited with 3",
        replicas="worker-0 failed 3",
    ),
    row(
        "forgotten, with a log that breaks off",
        recorded("master_killed").forgotten(),
        state="unknown",
        reason="YARN has forgotten it, and no log that can be read shows how it ended",
        replicas="worker-0 running",
    ),
    row(
        "forgotten, so logs are not awaited",
        recorded("success").forgotten().without_logs(later=True),
        state="unknown",
        reason="YARN has forgotten it, and no log that can be read shows how it ended",
        replicas="worker-0 pending",
    ),
]


def describe(replica):
    return " ".join(str(replica[key]) for key in ("name", "state", "exit_code") if replica[key] is not None)


def check(moments, expected):
    observation, _ = replay(*moments)
    observation["replicas"] = ", ".join(map(describe, observation["replicas"]))
    assert {key: observation[key] for key in expected} == expected


@pytest.mark.parametrize(("moments", "expected"), ONE_REPLICA)
def test_one_replica(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), FROM_OUTSIDE)
def test_an_end_from_outside(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), WAITING)
def test_waiting_and_running(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), WITH_THE_AGENT)
def test_with_the_agent(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), IMAGES)
def test_images(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), YARNFILES)
def test_yarnfiles(moments, expected):
    check(moments, expected)


@pytest.mark.parametrize(("moments", "expected"), WITHOUT_LOGS)
def test_without_logs_or_application(moments, expected):
    check(moments, expected)


def test_container_logs_are_not_read_for_a_job_without_an_image_or_with_a_result():
    for scenario in ("success", "exit_code", "one_of_several_fails"):
        assert replay(recorded(scenario))[1] == ["application", "serviceam-err.txt"]


RESTARTED = recorded("restarts_with_a_new_master", "running")
RESTARTS = [
    live("a replaced container is no failure", RESTARTED, state="running", replicas="worker-0 running"),
    live(
        "a job between two masters has started",
        RESTARTED.with_app(state="ACCEPTED"),
        state="running",
        reason="YARN is replacing its application master",
        replicas="worker-0 pending",
    ),
    row(
        "it succeeds under the second master",
        recorded("restarts_with_a_new_master"),
        state="succeeded",
        replicas="worker-0 succeeded 0",
        notes=["YARN has replaced the application master once, and the job went on"],
    ),
    failure(
        "YARN gives up",
        recorded("restarts_never_start"),
        cause="exit",
        how="exited with 1, and YARN does not replace it any more",
        replicas="worker-0 failed 1",
    ),
]


@pytest.mark.parametrize(("moments", "expected"), RESTARTS)
def test_with_restarts(moments, expected):
    check(moments, expected)


def test_a_container_that_yarn_has_started_after_the_result_is_not_the_replica():
    moment = recorded("restarts_with_a_new_master")
    result = moment.record["1.result.json"]
    (earlier,) = result["replaced"]
    seen, _ = replay(moment.with_document("result", state="failed", cause="exit", replicas=[earlier], replaced=[]))
    (replica,) = seen["replicas"]
    assert (replica["native_id"], replica["node"]) == (earlier["native_id"], earlier["node"])


def test_a_job_that_has_not_changed_costs_one_request():
    running = recorded("success", "running")
    assert replay(running)[1] == ["application", "service"]
    assert replay(running, running)[1] == ["application"]


TOO_MANY_GPUS = recorded("too_many_gpus", "waiting")


@pytest.mark.parametrize(
    "moment",
    [TOO_MANY_GPUS, TOO_MANY_GPUS.without_logs(), TOO_MANY_GPUS.with_app(diagnostics="")],
    ids=["as recorded", "only in the diagnostics", "only in the log, as on Hadoop 3.1"],
)
def test_a_request_that_yarn_will_never_grant_is_fatal(moment):
    observation, _ = replay(moment)
    assert (observation["final"], observation["cause"]) == (False, "start_failed")
    assert observation["fatal"].startswith("YARN will never grant what it asks for: Invalid resource request! ")
    assert "yarn.io/gpu: 99" in observation["fatal"]


def test_an_unknown_resource_is_explained_by_the_masters_log():
    observation, _ = replay(recorded("unknown_resource").without_record())
    assert (observation["state"], observation["final"], observation["cause"]) == ("failed", True, "other")
    assert observation["reason"].startswith("the application master failed (exit 1): The resource manager ")


def test_a_result_that_is_written_after_the_record_was_listed_is_read():
    moment = recorded("chief_ends_the_others")
    late = {"1.result.json": moment.record["1.result.json"]}
    observation, _ = replay(moment.without_document("result"), written_late=late)
    assert observation["outputs"] == {"x": "1"}


@pytest.mark.parametrize(("scenario", "holds"), [("memory_kill_of_member", True), ("one_of_several_fails", False)])
def test_an_application_must_be_released_if_yarn_has_ended_one_of_its_replicas(scenario, holds):
    assert replay(recorded(scenario))[0]["holds_resources"] is holds


@pytest.mark.parametrize(("moment", "stops"), [("stable", 1), ("ended", 0)])
def test_a_service_that_has_ended_is_not_stopped_by_a_name_that_may_be_in_use_again(moment, stops):
    _, requests = replay(recorded("yarnfile_service", moment), then_stop=True)
    assert requests.count("stop") == stops
