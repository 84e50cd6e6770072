"""`status`, `list` and `submit --detach` beside Hadoop's `yarn app`."""

from benchmarks.rounds import in_turn, ours

ROUNDS = 7
MOST_MEMORY_SHARE, MOST_MIB_FOR_STATUS = 1 / 3, 50


def run(site):
    def peer(*words):
        return site.measure("app", *words, program=["yarn"])[1]

    def then_idle(cost):
        site.await_nothing_left()
        return cost

    def launch(number):
        name = f"{site.name}-peer{number}"
        spec = site.run("render", site.job("true", name=name)).expect(0).out
        return then_idle(peer("-launch", name, site.write("Yarnfile", spec)))

    name = site.submit(site.job('touch "$SHARED/started"; sleep 900'), "--detach")["name"]
    site.await_files("started")
    status = in_turn(ROUNDS, lambda _: ours(site, "status", name), lambda _: peer("-status", name))
    listing = in_turn(ROUNDS, lambda _: ours(site, "list"), lambda _: peer("-list"))
    site.run("delete", name).expect(0)
    submit = in_turn(ROUNDS, lambda _: then_idle(ours(site, "submit", site.job("true"), "--detach")), launch)

    met = [status[0].mib <= MOST_MIB_FOR_STATUS]
    rows = (("status", status, 1 / 4), ("list", listing, 1 / 3), ("submit --detach", submit, 1 / 3))
    for label, (own, theirs), most in rows:
        cpu, memory = own.cpu_seconds / theirs.cpu_seconds, own.mib / theirs.mib
        print(
            f"{label:<16} {own.cpu_seconds:.2f} beside {theirs.cpu_seconds:.2f} CPU s = {cpu:.2f}, "
            f"{own.mib:.0f} beside {theirs.mib:.0f} MiB = {memory:.2f}"
        )
        met.append(cpu <= most and memory <= MOST_MEMORY_SHARE)
    return all(met)
