"""Small git repositories."""

import subprocess


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(
        ["git", *identity, *words], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


def repository(folder):
    folder.mkdir()
    git(folder, "init", "--initial-branch=main")
    return folder


def commit(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "--message", "change")
    return git(folder, "rev-parse", "HEAD")
