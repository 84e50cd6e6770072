"""The client's cost for a sweep of 100 runs, beside 100 `submit` commands. Both run ten jobs at a time."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.rounds import ours

RUNS, PARALLEL = 100, 10
MAX_RATIO, MAX_MIB = 1 / 5, 100


def run(site, runs=RUNS):
    site.write("src/train.sh", 'echo "$1" >> "$SHARED/ran"')
    job = site.job("sh train.sh ${{ params.n }}", code="src", params={"n": 0}, timeout="1h")
    values = [str(number) for number in range(runs)]
    sweep = ours(site, "sweep", job, "-q", "--grid", f"n={','.join(values)}", "--parallel", PARALLEL)
    with ThreadPoolExecutor(PARALLEL) as pool:
        submits = list(pool.map(lambda value: ours(site, "submit", job, "-q", "--set", f"n={value}"), values))
    assert sorted(site.read("ran").split()) == sorted(2 * values)
    peer = sum(cost.cpu_seconds for cost in submits)
    print(f"{sweep.cpu_seconds:.1f} beside {peer:.1f} CPU s = {sweep.cpu_seconds / peer:.2f}, in {sweep.mib:.0f} MiB")
    return sweep.cpu_seconds / peer <= MAX_RATIO and sweep.mib < MAX_MIB
