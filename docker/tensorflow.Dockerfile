# TensorFlow and TensorBoard, for a job file with a `command`. See docs/dependencies.md.
#   docker build -f docker/tensorflow.Dockerfile -t example/tensorflow:gpu --build-arg DEVICE=gpu docker
ARG BASE=python:3.12-slim
# An image that has Hadoop, with libhdfs, in /opt/hadoop.
ARG HADOOP=

FROM ${BASE} AS no-hadoop
RUN mkdir -p /opt/hadoop

FROM ${HADOOP:-no-hadoop} AS hadoop

FROM ${BASE}
ARG HADOOP
ARG DEVICE=cpu
ARG TENSORFLOW=">=2.16"

# YARN's launch script needs these two, and BusyBox's find will not do.
RUN bash -c 'find / -maxdepth 0 -ls'

RUN case "$DEVICE" in cpu) package=tensorflow-cpu;; gpu) package='tensorflow[and-cuda]';; \
      *) echo "DEVICE must be cpu or gpu" >&2; exit 2;; esac \
    && python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir "$package$TENSORFLOW" tensorboard

COPY --from=hadoop /opt/hadoop /opt/hadoop
RUN if [ -n "$HADOOP" ]; then \
      command -v java || { apt-get update && apt-get install -y --no-install-recommends default-jre-headless; } \
      && rm -rf /var/lib/apt/lists/* \
      && ln -s "$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")" /opt/java; \
    fi
ENV PATH=/opt/venv/bin:$PATH HADOOP_HOME=${HADOOP:+/opt/hadoop} JAVA_HOME=${HADOOP:+/opt/java}

# YARN cannot override an ENTRYPOINT, and runs the container under a uid that has no name and no home.
ENTRYPOINT ["/bin/sh", "-c", "export USER=\"${USER:-$(id -u)}\"; [ -w \"$HOME\" ] || export HOME=/tmp; exec \"$@\"", "--"]
CMD ["python"]
