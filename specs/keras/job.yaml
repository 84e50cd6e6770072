# A Keras project on two workers. See docs/walkthroughs.md.
name: keras
code: .
requirements: requirements.txt
volumes: {images: "/images:ro"}  # The profile says where they are: on HDFS, in a claim or in a folder.
params: {epochs: 3}
command: >-
  python train.py --data ${{ volumes.images }} --epochs ${{ params.epochs }}
  --checkpoints checkpoints --out model.keras
replicas: 2
resources: {cpus: 1, memory: 3Gi}
artifacts: [checkpoints, model.keras]
timeout: 30m
