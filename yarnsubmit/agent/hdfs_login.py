"""Gets a new delegation token with a keytab. Python's standard library has no Kerberos, so this needs `curl`."""

import json
import os
import subprocess
from typing import Optional


def new_token(name_node: str, keytab: str, ca: Optional[str]) -> Optional[str]:
    """Return None if that fails for any reason, such as a container that has neither the keytab nor `curl`."""
    trust = ["--cacert", ca] if ca else []
    url = f"{name_node}/webhdfs/v1/?op=GETDELEGATIONTOKEN"
    argv = ["curl", "-q", "--silent", "--max-time", "20", "--noproxy", "*", "--negotiate", "--user", ":", *trust, url]
    env = dict(os.environ, KRB5_CLIENT_KTNAME=keytab, KRB5CCNAME="MEMORY:yarnsubmit")
    try:
        # The exit code is not used, because the agent has the kernel reap its children.
        reply = subprocess.run(argv, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout
        return str(json.loads(reply.decode())["Token"]["urlString"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
