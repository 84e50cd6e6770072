"""From `submit` to the exit code of a job that does nothing, beside a bare script that POSTs and polls."""

import sys

from benchmarks.rounds import in_turn, ours

ROUNDS = 9
BARE = """
import sys, time, requests
rm, name, count = sys.argv[1:]
session = requests.Session()
session.params = {"user.name": "alice"}
worker = {"name": "worker", "number_of_containers": int(count), "launch_command": "true", "restart_policy": "NEVER"}
service = {"name": name, "version": "1", "components": [worker | {"resource": {"cpus": 1, "memory": "256"}}]}
app = session.post(f"{rm}/app/v1/services", json=service).json()["diagnostics"].split()[-1]
while (status := session.get(f"{rm}/ws/v1/cluster/apps/{app}").json()["app"]["finalStatus"]) == "UNDEFINED":
    time.sleep(0.2)
sys.exit(status != "SUCCEEDED")
"""


def compare(site, replicas):
    def submit(_number):
        site.await_nothing_left()
        return ours(site, "submit", site.job("true", replicas=replicas))

    def bare(number):
        site.await_nothing_left()
        words = site.cluster.rm_urls[0], f"{site.name}-bare{replicas}-{number}", replicas
        return site.measure(*words, program=[sys.executable, "-c", BARE])[1]

    own, theirs = (cost.seconds for cost in in_turn(ROUNDS, submit, bare))
    print(f"{replicas} replicas: {own:.1f} beside {theirs:.1f} s = {own / theirs:.2f}")
    return own / theirs


def run(site):
    one, several = compare(site, 1), compare(site, 4)
    return one <= 1 and several < 1
