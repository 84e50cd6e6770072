"""Jobs whose HDFS token ends while they run. The tests cancel it, which the NameNode answers as it does an expiry."""

from pathlib import Path

import pytest

from tests.sites import UNTIL_GO, on
from yarnsubmit.agent.hdfs_tokens import hdfs_tokens

pytest.importorskip("requests_kerberos")
pytestmark = [on("yarn-secure"), pytest.mark.release]


def run_past_the_tokens_end(site, **keys):
    command = f'cp "$HADOOP_TOKEN_FILE_LOCATION" "$SHARED/tokens"; touch "$SHARED/up"; {UNTIL_GO}; '
    command += 'mkdir model; echo weights > model/w; echo accuracy=0.9 >> "$YARNSUBMIT_OUTPUT"'
    client = site.start("submit", site.job(command, outputs=["accuracy"], **keys), "--run-id", "r", "-o", "json")
    site.await_files("up")
    for token in hdfs_tokens(Path(site.shared, "tokens").read_bytes()):
        site.cluster.webhdfs("PUT", "/", f"op=CANCELDELEGATIONTOKEN&token={token}")
    (site.shared / "go").touch()
    return site.finish(client).expect(0).json


def test_the_agent_logs_in_again_with_the_services_keytab(site):
    status = run_past_the_tokens_end(site, artifacts=["model"])
    assert (status["outputs"], status["artifacts"]) == ({"accuracy": "0.9"}, ["model"])
    site.run("fetch", site.name, "--to", "fetched").expect(0)
    assert (site.folder / "fetched/model/w").read_text() == "weights\n"


def test_without_a_keytab_the_result_is_read_from_the_leads_logs(site):
    site.configure(kerberos=None)
    assert run_past_the_tokens_end(site)["outputs"] == {"accuracy": "0.9"}
    with pytest.raises(FileNotFoundError):
        site.cluster.hdfs_read(f"/user/alice/.yarnsubmit/runs/{site.name}-r/1.result.json")
