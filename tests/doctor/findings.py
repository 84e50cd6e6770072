"""Reads what `doctor` has found."""


def examined(site, *words, code=0):
    """The checks, by name."""
    env = site.env | {"YARNSUBMIT_HTTP_PATIENCE": "0"}
    report = site.run("doctor", *words, "-o", "json", env=env).expect(code).json
    assert report["healthy"] == (code == 0)
    return {check["name"]: check for check in report["checks"]}


def fault(site, name, *words, code=6):
    """What is said of the one check that fails."""
    (failed,) = (check for check in examined(site, *words, code=code).values() if check["state"] == "failed")
    assert failed["name"] == name and failed["cure"], failed
    return f"{failed['found']}; {failed['cure']}"
