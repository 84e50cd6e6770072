# The command line, for CI and for a CronJob. See docs/dependencies.md.
#   docker build -f docker/cli.Dockerfile -t example/yarnsubmit .
ARG BASE=python:3.12-slim
ARG EXTRAS=kerberos,kubernetes,uv

FROM ${BASE} AS build
ARG EXTRAS
RUN case "$EXTRAS" in *kerberos*) command -v gcc && command -v krb5-config \
      || { apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev libkrb5-dev; };; esac
COPY pyproject.toml README.md /source/
COPY schemas /source/schemas
COPY yarnsubmit /source/yarnsubmit
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir "/source${EXTRAS:+[$EXTRAS]}"

FROM ${BASE}
# git fetches `code`, and brings MIT's Kerberos libraries with it.
RUN command -v git || { apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/*; }
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH HOME=/tmp
USER 65534:65534
WORKDIR /work
ENTRYPOINT ["yarnsubmit"]
