version: 1
name: nightly
params: {code: 3}
env: {GREETING: héllo}
resources: {cpus: 2, memory: 1Gi}
timeout: 1h
steps:
  - name: prepare
    command: echo rows=12 > "$YARNSUBMIT_OUTPUT"
    outputs: [rows]
  - name: train
    command: [sh, -c, 'test "$0" = 12 && exit $1', "${{ steps.prepare.rows }}", "${{ params.code }}"]
