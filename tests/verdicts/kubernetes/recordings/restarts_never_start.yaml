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
      content: b91d83ac08a1abaa39096635d16c7919a45c9b83015c80c516157d81a2ba2990
      steps:
      - name: ''
        roles:
        - name: worker
          replicas: 1
          image: localhost/python:1
          script: 'true'
          args: []
          env: {PATH: '/usr/sbin:/usr/bin:/sbin:/bin', SHARED: /shared, TEST_MARK: train}
          secrets: {}
          workdir: /nowhere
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
        success: all
        queue_places: false
        timeout: 600
        start_timeout: 3600
        retries: 0
        restarts:
          limit: 0
          delay: 5
          never_on: []
          max_losses: 1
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
        job: "name: train\nimage: localhost/python:1\ncommand: 'true'\nenv:\n  SHARED: ${{ volumes.shared }}\n  TEST_MARK: train\ntimeout: 10m\nresources:\n  memory: 128Mi\n  cpus: 0.1\nvolumes:\n  shared: /shared\nworkdir: /nowhere\nrestarts:\n  limit: 0\n  max_losses: 1\n"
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
    created: 1798542954.138622
    owner: 502dcec923850755
  1.launched.json: {native_id: train-1}
moments:
  failed once:
    jobs:
    - metadata:
        name: train-1-worker
        uid: 412e0e3f-58f3-4938-9386-3c01f2aa32b5
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        startTime: '2026-12-29T11:15:54Z'
        failed: 1
        terminating: 0
        uncountedTerminatedPods: {}
        ready: 0
    pods:
    - metadata:
        name: train-1-worker-0-f526c
        uid: 85656126-3cc1-485f-abb1-8a3a168fdb23
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node1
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
        phase: Failed
        startTime: '2026-12-29T11:15:54Z'
        hostIP: 10.200.0.11
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:15:54Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 2, reason: Error, startedAt: '2026-12-29T11:15:55Z', finishedAt: '2026-12-29T11:15:55Z'}
    events: []
    persistentvolumeclaims:
    - metadata: {name: shared, uid: ad7be684-24af-4902-831a-01b34734f36f, creationTimestamp: '2026-12-29T11:15:52Z'}
      status: {phase: Bound}
    - metadata:
        name: train-1.saved.artifacts
        uid: ad2e2546-60fc-4e2b-900c-2b1670883fee
        creationTimestamp: '2026-12-29T11:15:54Z'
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
        name: train-1-worker
        uid: 412e0e3f-58f3-4938-9386-3c01f2aa32b5
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
      spec: {completions: 1, parallelism: 1, suspend: false, activeDeadlineSeconds: 670}
      status:
        conditions:
        - {type: FailureTarget, status: 'True', lastTransitionTime: '2026-12-29T11:16:28Z', reason: BackoffLimitExceeded, message: Job has reached the specified backoff limit}
        - {type: Failed, status: 'True', lastTransitionTime: '2026-12-29T11:16:28Z', reason: BackoffLimitExceeded, message: Job has reached the specified backoff limit}
        startTime: '2026-12-29T11:15:54Z'
        failed: 3
        terminating: 0
        uncountedTerminatedPods: {}
        ready: 0
    pods:
    - metadata:
        name: train-1-worker-0-f526c
        uid: 85656126-3cc1-485f-abb1-8a3a168fdb23
        creationTimestamp: '2026-12-29T11:15:54Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node1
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
        phase: Failed
        startTime: '2026-12-29T11:15:54Z'
        hostIP: 10.200.0.11
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:15:54Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 2, reason: Error, startedAt: '2026-12-29T11:15:55Z', finishedAt: '2026-12-29T11:15:55Z'}
    - metadata:
        name: train-1-worker-0-kx9mh
        uid: dab059fb-2c00-4920-a983-6fa93dd557ee
        creationTimestamp: '2026-12-29T11:16:05Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node1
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
        phase: Failed
        startTime: '2026-12-29T11:16:05Z'
        hostIP: 10.200.0.11
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:16:05Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 2, reason: Error, startedAt: '2026-12-29T11:16:05Z', finishedAt: '2026-12-29T11:16:05Z'}
    - metadata:
        name: train-1-worker-0-pv648
        uid: 0b61d92d-8c15-42bc-b1aa-a6dee776177a
        creationTimestamp: '2026-12-29T11:16:25Z'
        labels: {batch.kubernetes.io/job-completion-index: '0', yarnsubmit/attempt: train-1.502dcec923850755, yarnsubmit/role: worker, yarnsubmit/run: train-1}
        annotations: {batch.kubernetes.io/job-completion-index: '0'}
      spec:
        nodeName: node1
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
        phase: Failed
        startTime: '2026-12-29T11:16:25Z'
        hostIP: 10.200.0.11
        conditions:
        - {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-29T11:16:25Z'}
        containerStatuses:
        - name: main
          image: localhost/python:1
          ready: false
          state:
            terminated: {exitCode: 2, reason: Error, startedAt: '2026-12-29T11:16:25Z', finishedAt: '2026-12-29T11:16:25Z'}
    events:
    - type: Warning
      reason: BackoffLimitExceeded
      message: Job has reached the specified backoff limit
      lastTimestamp: '2026-12-29T11:16:28Z'
      involvedObject: {kind: Job, name: train-1-worker, uid: 412e0e3f-58f3-4938-9386-3c01f2aa32b5}
    persistentvolumeclaims:
    - metadata: {name: shared, uid: ad7be684-24af-4902-831a-01b34734f36f, creationTimestamp: '2026-12-29T11:15:52Z'}
      status: {phase: Bound}
    - metadata:
        name: train-1.saved.artifacts
        uid: ad2e2546-60fc-4e2b-900c-2b1670883fee
        creationTimestamp: '2026-12-29T11:15:54Z'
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
    now: 1798542988
