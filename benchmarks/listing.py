"""`list` with 1,000 runs beside 10. The records are copies of a real one, in the homes of two new users."""

import sys
from functools import partial

from benchmarks.rounds import in_turn, ours

ROUNDS, MAX_RATIO = 7, 3
FIRST_ROUNDS, MAX_FIRST_RATIO = 3, 10
COPY = """
import sys, requests
hdfs, name, user, count = sys.argv[1:]
session = requests.Session()
def call(method, user, path, op, **options):
    url = f"{hdfs}/webhdfs/v1/user/{user}/.yarnsubmit/runs/{path}?op={op}&user.name={user}"
    (reply := session.request(method, url, **options)).raise_for_status()
    return reply
keys = [row["pathSuffix"] for row in call("GET", "alice", name, "LISTSTATUS").json()["FileStatuses"]["FileStatus"]]
record = {key: call("GET", "alice", f"{name}/{key}", "OPEN").text for key in keys}
for copy in (f"{name}{number}" for number in range(int(count))):
    for key, text in record.items():
        call("PUT", user, f"{copy}/{key}", "CREATE", data=text.replace(name, copy))
"""


def run(site):
    cluster, name = site.cluster, site.submit(site.job("true"))["name"]
    users = {f"{site.name}-many": 1000, f"{site.name}-few": 10}
    for user, count in users.items():
        cluster.webhdfs("PUT", f"/user/{user}", "op=MKDIRS&permission=777", cluster.superuser)
        cluster.run([sys.executable, "-c", COPY, cluster.webhdfs_url, name, user, count], check=True, timeout=1800)

    def without_index(user, _round):
        cluster.webhdfs("DELETE", f"/user/{user}/.yarnsubmit/index.json", "op=DELETE", cluster.superuser)
        return ours(site, "list", "--user", user)

    first_many, first_few = in_turn(FIRST_ROUNDS, *(partial(without_index, user) for user in users))
    many, few = in_turn(ROUNDS, *(lambda _, user=user: ours(site, "list", "--user", user) for user in users))
    for user, count in users.items():
        assert site.run("list", "--user", user).expect(0).out.count(" succeeded ") == count
        cluster.webhdfs("DELETE", f"/user/{user}", "op=DELETE&recursive=true", cluster.superuser)
    print(f"{many.seconds:.2f} beside {few.seconds:.2f} s = {many.seconds / few.seconds:.1f}")
    first_ratio = first_many.seconds / first_few.seconds
    print(
        f"with no run listed before: {first_many.seconds:.1f} beside {first_few.seconds:.2f} s = {first_ratio:.1f}, "
        f"of which {first_many.cpu_seconds:.1f} CPU s are the client's"
    )
    return many.seconds / few.seconds <= MAX_RATIO and first_ratio <= MAX_FIRST_RATIO
