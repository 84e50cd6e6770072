"""Fetching jars with Maven. An artifact is written GROUP:NAME:VERSION, with :TYPE after it unless it is a jar."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.testbed.apt import apt_install
from tests.testbed.hadoop.layout import debian_jdk17
from tests.testbed.locks import lock
from tests.testbed.system import WORK, run


def fetch(folder, with_dependencies=(), alone=(), excluded_groups=()):
    """Fill the folder, unless it exists. Maven resolves conflicts between versions by the order of the artifacts."""
    with lock(folder.name):
        if folder.exists():
            return
        apt_install([] if shutil.which("mvn") else ["maven"])
        exclusions = "".join(f"<exclusion>{_coordinates(f'{group}:*')}</exclusion>" for group in excluded_groups)
        dependencies = "".join(
            f"<dependency>{_coordinates(each)}<exclusions>{exclusions}</exclusions></dependency>"
            for each in with_dependencies
        )
        items = "".join(f"<artifactItem>{_coordinates(each)}</artifactItem>" for each in alone)
        goals = ["dependency:copy-dependencies"] * bool(dependencies) + ["dependency:copy"] * bool(items)
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            Path(scratch, "pom.xml").write_text(
                f"<project><modelVersion>4.0.0</modelVersion>{_coordinates('test:jars:1')}<packaging>pom</packaging>"
                f"<dependencies>{dependencies}</dependencies><build><plugins><plugin>"
                "<artifactId>maven-dependency-plugin</artifactId>"
                f"<configuration><artifactItems>{items}</artifactItems></configuration>"
                "</plugin></plugins></build></project>"
            )
            options = ["-B", "-q", "-DincludeScope=runtime", f"-DoutputDirectory={scratch}/jars"]
            run("mvn", *options, *goals, cwd=scratch, env={**os.environ, "JAVA_HOME": str(debian_jdk17())})
            Path(scratch, "jars").rename(folder)


def _coordinates(artifact):
    parts = zip(("groupId", "artifactId", "version", "type"), artifact.split(":"), strict=False)
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in parts)
