"""What a test's runs hold on the cluster, as its administrator sees it."""

import json
from contextlib import suppress

_UPLOADS = ".yarnsubmit/uploads"


class YarnHoldings:
    """This gives the site a user of its own, whose uploads are all new, and whose runs `prune` may remove."""

    def __init__(self, site):
        self._site, self._cluster, self._home = site, site.cluster, f"/user/{site.name}"
        site.use_own_user()

    def launched(self):
        """How many times the job has been handed to the cluster."""
        return len(self._site.apps())

    def held(self, *, uploads):
        """Runs share their uploads, so only `prune` removes those, and it keeps the agent."""
        folders = [".yarnsubmit/runs", ".yarn/services", *([_UPLOADS] if uploads else [])]
        return {path for folder in folders for path in self._list(folder) if not path.endswith(".pyz")}

    def age_uploads(self):
        for path in self._list(_UPLOADS):
            self._cluster.webhdfs("PUT", path, "op=SETTIMES&modificationtime=1000&accesstime=1000", self._site.name)

    def _list(self, folder):
        with suppress(FileNotFoundError):
            listing = json.loads(
                self._cluster.webhdfs("GET", f"{self._home}/{folder}", "op=LISTSTATUS", self._site.name)
            )
            return [f"{self._home}/{folder}/{row['pathSuffix']}" for row in listing["FileStatuses"]["FileStatus"]]
        return []


class KubernetesHoldings:
    def __init__(self, site):
        self._site = site

    def launched(self):
        return sum("-chief" in pod["metadata"]["name"] for pod in self._site.objects("pods"))

    def held(self, *, uploads):
        site = self._site
        return {f"{plural}/{item['metadata']['name']}" for plural in site.KINDS for item in site.objects(plural)}

    def age_uploads(self):
        """A run's uploads go with its record, whatever their age."""


def holdings_of(site):
    return YarnHoldings(site) if site.target == "yarn" else KubernetesHoldings(site)
