# An image whose ENTRYPOINT is the training program, for a job file with `args`. The context is the program's folder:
#   docker build -f docker/entrypoint.Dockerfile -t example/tf-cifar10:gpu path/to/cifar10_estimator
ARG BASE=tensorflow/tensorflow:latest-gpu
FROM ${BASE}
WORKDIR /job
COPY . .
ENTRYPOINT ["python3", "cifar10_main.py"]
