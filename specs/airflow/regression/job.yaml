# The job of the example DAG. It needs nothing but Python on the nodes.
name: regression
code: .
params: {epochs: 10, day: unknown}
command: python3 train.py --epochs ${{ params.epochs }} --day ${{ params.day }}
resources: {memory: 256Mi}
outputs: [slope]
timeout: 1h
