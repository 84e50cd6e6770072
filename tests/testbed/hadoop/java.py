"""Options and class paths for a cluster's JVMs."""

# Short-lived JVMs on few cores. Without the last option, equal PIDs of two clusters would share a file in /tmp.
LIGHT = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto -Djava.net.preferIPv4Stack=true -XX:-UsePerfData"
JAVA17 = (
    "--add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/sun.net.dns=ALL-UNNAMED "
    "--add-exports=java.base/sun.net.util=ALL-UNNAMED"
)


def options(cluster):
    return LIGHT if cluster.needs_java8 else f"{LIGHT} {JAVA17}"


def options_with_archive(cluster):
    """For the cluster's own JVMs. Clients go without the class archive, as benchmarks compare with them."""
    return options(cluster) + ("" if cluster.needs_java8 else f" -XX:SharedArchiveFile={cluster.class_archive}")


def jar_path(cluster):
    """In a fixed order, which a wildcard does not give: some classes are in two jars."""
    return ":".join(sorted(str(jar) for jar in cluster.jars.glob("*.jar")))
