# A chief, two workers and a ps read one volume, with code from git. See docs/walkthroughs.md.
name: shared-data
params:
  image: tensorflow/tensorflow:2.20.0
  git: ..  # this repository; a URL works too
  gpus: 0
image: ${{ params.image }}
code: {git: "${{ params.git }}"}
workdir: specs/fashion
volumes:
  tfdata: /mnist_data:ro
command: python train_ps.py ${{ volumes.tfdata }}
roles:
  chief: {}
  worker: {replicas: 2, resources: {gpus: "${{ params.gpus }}"}}
  ps: {}
resources: {memory: 1536Mi}
tensorboard: true
timeout: 30m
