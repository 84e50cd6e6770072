"""The time that Airflow takes to parse a DAG with our operator, beside one with its own BashOperator."""

import statistics

from tests.airflow.servers import VERSIONS, environment, installed
from tests.testbed import system

ROUNDS, MAX_RATIO = 15, 1.1
DAG = """
from datetime import datetime
from airflow import DAG
{imports}
with DAG("d", start_date=datetime(2026, 1, 1), schedule=None):
    {task}
"""
BASH = "from airflow.{}operators.bash import BashOperator"
OURS = "from yarnsubmit.airflow import YarnsubmitOperator"
# Airflow parses each file in a fork of a process that has imported Airflow already, so that import is not counted.
PARSE = """
import os, sys, time
import airflow
from airflow import DAG
from airflow.models import DagBag
from airflow.serialization import serialized_objects
serializer = getattr(serialized_objects, "DagSerialization", None) or serialized_objects.SerializedDAG
for file in sys.argv[2:] * int(sys.argv[1]):
    if os.fork() == 0:
        began = time.process_time()
        (dag,) = DagBag(file).dags.values()
        serializer.to_dict(dag)
        os.write(1, f"\\nparsed {file} {time.process_time() - began}\\n".encode())
        os._exit(0)
    assert os.wait()[1] == 0
"""


def run(site):
    met = []
    for version in VERSIONS:
        programs = installed(version)
        imports = BASH.format("" if version.startswith("2.") else "providers.standard.")
        bash = 'BashOperator(task_id="t", bash_command="true")'
        dags = {
            "BashOperator": (imports, bash),
            "the same with our import": (f"{imports}\n{OURS}", bash),
            "our operator with a file": (OURS, 'YarnsubmitOperator(task_id="t", job="/job.yaml")'),
            "our operator with a Job": (
                f"{OURS}\nfrom yarnsubmit import Job",
                'YarnsubmitOperator(task_id="t", job=Job(name="a", command="true"))',
            ),
        }
        files = [
            str(site.write(f"dag{number}.py", DAG.format(imports=imports, task=task)))
            for number, (imports, task) in enumerate(dags.values())
        ]
        env = site.env | environment(programs, site.folder / version)
        printed = system.run(programs / "python", "-c", PARSE, ROUNDS, *files, env=env)
        rows = [line.split()[1:] for line in printed.splitlines() if line.startswith("parsed ")]
        times = [statistics.median(float(seconds) for name, seconds in rows if name == file) for file in files]
        for label, seconds in zip(dags, times, strict=True):
            print(f"Airflow {version:<7} {label:<25} {1000 * seconds:.0f} ms = {seconds / times[0]:.2f}")
        met.append(times[1] / times[0] < MAX_RATIO)
    return all(met)
