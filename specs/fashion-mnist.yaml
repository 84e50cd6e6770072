# Four steps over one volume that is made for the run. See docs/walkthroughs.md.
name: fashion-mnist
params:
  image: tensorflow/tensorflow:2.20.0
  source: https://storage.googleapis.com/tensorflow/tf-keras-datasets  # or a folder that the container sees
  skip_download: false
  raw: raw  # where preprocess finds the four files: on the volume, or an absolute path
  epochs: 5
image: ${{ params.image }}
code: ./fashion
volumes:
  work: {path: /mnt, size: 1Gi}
steps:
  - name: download
    command: python download.py ${{ params.source }} ${{ volumes.work }}/raw
    skip: ${{ params.skip_download }}
  - name: preprocess
    command: python preprocess.py ${{ params.raw }} ${{ volumes.work }}
  - name: train
    command: python train.py ${{ volumes.work }} ${{ params.epochs }}
    resources: {memory: 3Gi}
    outputs: [model]
  - name: evaluate
    command: python evaluate.py ${{ volumes.work }} ${{ steps.train.model }}
    outputs: [accuracy]
timeout: 30m
