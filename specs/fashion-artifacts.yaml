# The steps of fashion-mnist.yaml, with no shared volume. See docs/walkthroughs.md.
name: fashion-artifacts
params: {epochs: 5}
code: ./fashion
steps:
  - name: download
    command: python download.py ${{ volumes.images }} raw
    volumes: {images: "/images:ro"}
    artifacts: [raw]
  - name: preprocess
    command: python preprocess.py raw .
    artifacts: [train.npz, t10k.npz]
  - name: train
    command: python train.py . ${{ params.epochs }}
    resources: {memory: 3Gi}
    artifacts: [model.keras]
    outputs: [model]
  - name: evaluate
    command: python evaluate.py . ${{ steps.train.model }}
    outputs: [accuracy]
timeout: 30m
