"""An API server in passing trouble. The messages are those in the source of Kubernetes."""

import json

import pytest

from tests.hadoop.conftest import no_proxies, serve  # noqa: F401
from tests.hadoop.servers import Answer, in_turn
from yarnsubmit.clients.kubernetes import messages
from yarnsubmit.clients.kubernetes.api import Api
from yarnsubmit.clients.kubernetes.settings import KubernetesSettings
from yarnsubmit.context import Clock
from yarnsubmit.errors import UnreachableError

BUSY = Answer(429, "Too many requests, please try again later.", {"Retry-After": "8"})


@pytest.fixture
def api(serve, tmp_path):  # noqa: F811
    def connect(answer, pauses):
        named = {"clusters": {"cluster": {"server": serve(answer).url}}, "contexts": {"context": {"cluster": "a"}}}
        config = {"current-context": "a"} | {key: [{"name": "a", **value}] for key, value in named.items()}
        (tmp_path / "config").write_text(json.dumps(config))
        return Api(KubernetesSettings(), {"KUBECONFIG": str(tmp_path / "config")}, Clock(sleep=pauses.append))

    return connect


def test_a_request_waits_for_as_long_as_the_server_asks(api):
    pauses = []
    assert api(in_turn(*[BUSY] * 6, Answer(200, {"kind": "Pod"})), pauses).get("pods", "a") == {"kind": "Pod"}
    assert pauses == [8] * 6


def test_a_server_that_stays_busy_is_given_up_after_two_minutes(api):
    pauses = []
    with pytest.raises(UnreachableError, match="too busy"):
        api(BUSY, pauses).get("pods", "a")
    assert sum(pauses) == 120


@pytest.mark.parametrize(
    ("cause", "is_permanent"),
    [
        ("etcdserver: leader changed", False),
        ('Post "https://10.0.0.1/api/v1/namespaces/a/pods": unexpected EOF', False),
        ("the server is currently unable to handle the request (post pods)", False),
        ('pods "a" is forbidden: etcdserver: leader changed', False),
        ('pods "a" is forbidden: no PriorityClass with name batch was found', True),
        ('Pod "a" is invalid: spec.containers[0].image: Required value', True),
        ('admission webhook "policy.example.com" denied the request: no team label', True),
    ],
)
def test_only_a_pod_that_is_forbidden_or_invalid_fails_the_job(cause, is_permanent):
    assert messages.pod_denial(f"Error creating: {cause}").permanent is is_permanent
