record:
  1.attempt.json:
    version: 1
    number: 1
    first: 1
    plan:
      name: train-1
      job: train
      run_id: '1'
      description: ''
      content: 9048569ed51751f292ffede29dfc99bb3a365dd63715e1748541afa3a7b60d60
      steps:
      - name: ''
        roles:
        - name: worker
          replicas: 1
          image: localhost/python:1
          script: touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; until [ -e "$SHARED/go" ]; do sleep 0.1; done
          args: []
          env: {PATH: '/usr/sbin:/usr/bin:/sbin:/bin', SHARED: /shared, TEST_MARK: train}
          secrets: {}
          request:
            cpus: 0.1
            memory: 128
            gpus: 0
            extra: {}
          mounts:
          - {name: shared, path: /shared, read_only: false, claim: shared}
          nodes: {}
          files: {}
          hadoop: false
        - name: ps
          replicas: 1
          image: localhost/python:1
          script: touch "$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX"; until [ -e "$SHARED/go" ]; do sleep 0.1; done
          args: []
          env: {PATH: '/usr/sbin:/usr/bin:/sbin:/bin', SHARED: /shared, TEST_MARK: train}
          secrets: {}
          request:
            cpus: 0.1
            memory: 128
            gpus: 0
            extra: {}
          mounts:
          - {name: shared, path: /shared, read_only: false, claim: shared}
          nodes: {}
          files: {}
          hadoop: false
        framework: tensorflow
        success: all
        queue_places: false
        timeout: 600
        start_timeout: 3600
        retries: 0
        restarts:
          limit: 0
          delay: 0
          never_on: []
          max_losses: 10
        agent: false
        outputs: []
        artifacts: []
        restores: false
        failures: 0
        overrides: {}
        target_settings:
          pull_secrets: []
          tolerations: {}
          storage_class: shared
          artifacts_size: 10240
          has_scratch: true
      source:
        job: "name: train\nimage: localhost/python:1\ncommand: touch \"$SHARED/$YARNSUBMIT_ROLE-$YARNSUBMIT_INDEX\"; until [ -e \"$SHARED/go\" ]; do sleep 0.1; done\nenv:\n  SHARED: ${{ volumes.shared }}\n  TEST_MARK: train\ntimeout: 10m\nresources:\n  memory: 128Mi\n  cpus: 0.1\nvolumes:\n  shared: /shared\nroles:\n  worker: {}\n  ps: {}\nrestarts:\n  limit: 0\n  delay: 0s\n"
        other_folders: {}
        settings: {}
        params: {}
        secret_params: []
        uploads: {}
        requirements: {}
        checkouts: {}
        submitter: root@control-plane
    step: 0
    failures: 0
    done: []
    native_name: train-1
    earlier: []
    replaced: {}
    created: 1798542953.7613637
    owner: 5261a52516d962d4
  1.launched.json: {native_id: train-1}
moments:
  lead gone:
    jobs:
    - metadata:
        name: train-1-ps
        uid: 82c73297-e6c2-4905-8a3e-70b5c02e2414
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: ps, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        startTime: '2026-12-29T11:15:53Z'
        active: 1
        terminating: 0
        uncountedTerminatedPods: {}
        ready: 1
    - metadata:
        name: train-1-worker
        uid: 682549bf-15f5-4db9-8c47-8df0d8721b2d
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: worker, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        startTime: '2026-12-29T11:15:54Z'
        failed: 1
        terminating: 0
        uncountedTerminatedPods: {}
        ready: 0
    pods:
    - metadata:
        name: train-1-ps-0-n8vrj
        uid: 0105fe85-8ec8-41ab-8235-25aa50e5f8ac
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: ps, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node2
        activeDeadlineSeconds: 630
        containers:
        - name: main
          resources:
            limits: {cpu: 100m, memory: 128Mi}
        volumes:
        - name: volume-0
          persistentVolumeClaim: {claimName: shared}
      status:
        phase: Running
        startTime: '2026-12-29T11:15:54Z'
        hostIP: 10.200.0.12
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:15:53Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: true
          state:
            running: {startedAt: '2026-12-29T11:15:54Z'}
    events: []
    persistentvolumeclaims:
    - metadata: {name: shared, uid: fd7e2801-5210-47c2-8514-c5792cf7e8df, creationTimestamp: '2026-12-29T11:15:52Z'}
      status: {phase: Bound}
    - metadata:
        name: train-1.saved.artifacts
        uid: aace5328-65e2-49ce-ac15-318194b4a766
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {yarnsubmit/kind: artifacts, yarnsubmit/run: train-1}
      status: {phase: Bound}
    services:
    - metadata: {name: train-1}
      spec:
        type: ClusterIP
        ports:
        - {name: agent, protocol: TCP, port: 21987, targetPort: 21987}
      status:
        loadBalancer: {}
    now: 1798542958
  ended:
    jobs:
    - metadata:
        name: train-1-ps
        uid: 82c73297-e6c2-4905-8a3e-70b5c02e2414
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: ps, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        conditions:
        - {type: SuccessCriteriaMet, status: 'True', lastTransitionTime: '2026-12-29T11:16:11Z', reason: CompletionsReached, message: Reached expected number of succeeded pods}
        - {type: Complete, status: 'True', lastTransitionTime: '2026-12-29T11:16:11Z', reason: CompletionsReached, message: Reached expected number of succeeded pods}
        startTime: '2026-12-29T11:15:53Z'
        completionTime: '2026-12-29T11:16:11Z'
        succeeded: 1
        terminating: 0
        completedIndexes: '0'
        uncountedTerminatedPods: {}
        ready: 0
    - metadata:
        name: train-1-worker
        uid: 682549bf-15f5-4db9-8c47-8df0d8721b2d
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: worker, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        conditions:
        - {type: SuccessCriteriaMet, status: 'True', lastTransitionTime: '2026-12-29T11:16:11Z', reason: CompletionsReached, message: Reached expected number of succeeded pods}
        - {type: Complete, status: 'True', lastTransitionTime: '2026-12-29T11:16:11Z', reason: CompletionsReached, message: Reached expected number of succeeded pods}
        startTime: '2026-12-29T11:15:54Z'
        completionTime: '2026-12-29T11:16:11Z'
        succeeded: 1
        failed: 1
        terminating: 0
        completedIndexes: '0'
        uncountedTerminatedPods: {}
        ready: 0
    pods:
    - metadata:
        name: train-1-ps-0-n8vrj
        uid: 0105fe85-8ec8-41ab-8235-25aa50e5f8ac
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: ps, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node2
        activeDeadlineSeconds: 630
        containers:
        - name: main
          resources:
            limits: {cpu: 100m, memory: 128Mi}
        volumes:
        - name: volume-0
          persistentVolumeClaim: {claimName: shared}
      status:
        phase: Succeeded
        startTime: '2026-12-29T11:15:54Z'
        hostIP: 10.200.0.12
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:15:53Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 0, reason: Completed, message: '{"usage": {"ps-0": {"seconds": 0.5, "cpu_seconds": 0.0, "memory_bytes": 0, "peak_memory_bytes": 14061568, "requested_cpus": 0.1, "requested_memory_bytes": 134217728, "requested_gpus": 0, "seconds_since_output": 0.0}}}', startedAt: '2026-12-29T11:15:54Z', finishedAt: '2026-12-29T11:16:08Z'}
    - metadata:
        name: train-1-worker-0-z4plr
        uid: b504264c-58ab-4df7-95c0-72caee6e71a3
        creationTimestamp: '2026-12-29T11:16:06Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.5261a52516d962d4, yarnsubmit/role: worker, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node2
        activeDeadlineSeconds: 630
        containers:
        - name: main
          resources:
            limits: {cpu: 100m, memory: 128Mi}
        volumes:
        - name: volume-0
          persistentVolumeClaim: {claimName: shared}
        - name: volume-1
          persistentVolumeClaim: {claimName: train-1.saved.artifacts}
      status:
        phase: Succeeded
        startTime: '2026-12-29T11:16:06Z'
        hostIP: 10.200.0.12
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:16:06Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 0, reason: Completed, message: '{"version":1,"state":"succeeded","cause":null,"culprit":null,"reason":"worker-0 exited with 0","outputs":{},"replicas":[["ps",0,1,"succeeded",0],["worker",0,1,"succeeded",0]],"usage":{"worker-0":{"seconds":0.0,"cpu_seconds":0.0,"memory_bytes":0,"peak_memory_bytes":14110720,"requested_cpus":0.1,"requested_memory_bytes":134217728,"requested_gpus":0,"seconds_since_output":0.0}},"restarts":1,"restart_causes":[{"cause":"signal","replica":"worker-0","reason":"worker-0 received SIGTERM","exit_code":143,"time":"2026-12-29T11:15:56Z"}],"replaced":[],"restarting":null}', startedAt: '2026-12-29T11:16:06Z', finishedAt: '2026-12-29T11:16:08Z'}
    events: []
    persistentvolumeclaims:
    - metadata: {name: shared, uid: fd7e2801-5210-47c2-8514-c5792cf7e8df, creationTimestamp: '2026-12-29T11:15:52Z'}
      status: {phase: Bound}
    - metadata:
        name: train-1.saved.artifacts
        uid: aace5328-65e2-49ce-ac15-318194b4a766
        creationTimestamp: '2026-12-29T11:15:53Z'
        labels: {yarnsubmit/kind: artifacts, yarnsubmit/run: train-1}
      status: {phase: Bound}
    services:
    - metadata: {name: train-1}
      spec:
        type: ClusterIP
        ports:
        - {name: agent, protocol: TCP, port: 21987, targetPort: 21987}
      status:
        loadBalancer: {}
    now: 1798542972
