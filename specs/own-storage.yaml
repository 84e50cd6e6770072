# Reads its data from a volume, and leaves its curves and model there. See docs/walkthroughs.md.
name: own-storage
params:
  image: tensorflow/tensorflow:2.20.0
image: ${{ params.image }}
code: ./fashion
volumes:
  workspace: /workspace
command: python train_logged.py ${{ volumes.workspace }}/data ${{ volumes.workspace }}/runs/${{ run.id }}
tensorboard:
  logdir: ${{ volumes.workspace }}/runs/${{ run.id }}
timeout: 30m
