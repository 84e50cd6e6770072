# The chief and the worker on GPU nodes, and the ps on a node with an SSD. See docs/walkthroughs.md.
name: placement
params:
  image: tensorflow/tensorflow:2.20.0
image: ${{ params.image }}
command: 'echo "$YARNSUBMIT_ROLE $YARNSUBMIT_INDEX has $TF_CONFIG"'
nodes: {gpu_node: "true"}
resources: {memory: 512Mi}
roles:
  chief: {resources: {gpus: 1}}
  worker: {resources: {gpus: 1}}
  ps: {nodes: {ssd_node: "true"}}
timeout: 30m
