"""Checks out one commit of a repository, and finds the commit of a folder, with the `git` program."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

from yarnsubmit.errors import CredentialsError, InvalidError, UnreachableError, YarnsubmitError
from yarnsubmit.model.plan import Checkout
from yarnsubmit.model.scalars import quoted, without_credentials
from yarnsubmit.planning.lfs import pointers_among

TIMEOUT_SECONDS = 1800
_LOCAL_TIMEOUT_SECONDS = 20
_SETTINGS = ("-c", "core.autocrlf=false", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120")
# In a git hook, these variables would point git at the caller's own repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_NO_LFS = re.compile(r"git-lfs: (command )?not found|cannot run git-lfs|'lfs' is not a git command")
_DENIED = re.compile(r"Authentication failed|could not read (Username|Password)|Permission denied|error: 40[13]")
_UNREACHABLE = re.compile(
    r"resolve host|connect to|Connection (refused|reset)|timed out|error: 5\d\d|early EOF|too slow"
)


def check_out(url: str, ref: str | None, folder: Path) -> str:
    """Fill the empty, private `folder`, and return the commit."""
    if not shutil.which("git"):
        raise InvalidError(
            "`code: {git: ...}` needs the git program on this machine", hint="install it, or use a folder"
        )

    def git(*words: str) -> str:
        return _git(folder, url, words)

    git("init", "--quiet")
    # The URL goes into a file, because on a command line other users of this machine would see its password.
    escaped = url.replace("\\", "\\\\").replace('"', '\\"')
    with (folder / ".git/config").open("a", encoding="utf-8") as config:
        config.write(f'[remote "origin"]\nurl = "{escaped}"\nfetch = +refs/heads/*:refs/remotes/origin/*\n')
    try:
        git("fetch", "--quiet", "--depth=1", "--", "origin", ref or "HEAD")
        wanted = "FETCH_HEAD"
    except InvalidError:  # a short commit id, or a server that sends only whole branches
        refspecs = [] if ref else ["HEAD"]  # with none, git fetches every branch
        git("fetch", "--quiet", "--tags", "--", "origin", *refspecs)
        wanted = ref or "FETCH_HEAD"
    for name in (wanted, f"origin/{wanted}"):
        if commit := _git(folder, url, ("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}"), check=False):
            git("checkout", "--quiet", "--detach", commit)
            if (folder / ".gitmodules").exists():
                git("submodule", "--quiet", "update", "--init", "--recursive")
            return commit
    raise InvalidError(f"{without_credentials(url)} has no branch, tag or commit {quoted(ref)}")


def checkout_of(folder: str) -> Checkout | None:
    """Return None if the folder is not part of a commit, or if git cannot say, which must not stop a job."""
    path = Path(folder)
    if not any(os.path.exists(each / ".git") for each in (path, *path.parents)):  # noqa: PTH110 (Path may raise)
        return None

    def git(*words: str) -> str:
        return _git(path, "", ("--no-optional-locks", *words), timeout=_LOCAL_TIMEOUT_SECONDS)

    try:
        commit, _tree = git("rev-parse", "HEAD", "HEAD:./").split()
        changes = git("-c", "core.fsmonitor=false", "status", "--porcelain", "--untracked-files=normal", "--", ".")
    except (YarnsubmitError, OSError, ValueError):
        return None
    return Checkout(commit=commit, uncommitted_changes=bool(changes))


def fetch_lfs_files(url: str, folder: Path, names: list[str]) -> None:
    """Make sure that none of these files of a checkout is still a Git LFS pointer.

    git leaves the pointers if git-lfs is missing, is not set up for this user, or has been told to skip downloads.
    """
    if _first_lfs_pointer(url, folder, names) is None:
        return
    for command in (("lfs", "install", "--local", "--force", "--skip-smudge"), ("lfs", "pull")):
        _git(folder, url, command)
        _git(folder, url, ("submodule", "--quiet", "foreach", "--recursive", "git", *command))
    if name := _first_lfs_pointer(url, folder, names):
        raise InvalidError(
            f"git-lfs did not fetch {name} of {without_credentials(url)}",
            hint="check lfs.fetchexclude in git's settings, or list the file in .yarnsubmitignore",
        )


def _first_lfs_pointer(url: str, folder: Path, names: list[str]) -> str | None:
    """A file that only looks like a pointer, such as a test's input, does not have the attribute `filter=lfs`."""
    for name in pointers_among(folder, names):
        path = folder / name
        # git is run in the file's own folder, which may belong to a submodule.
        if _git(path.parent, url, ("check-attr", "filter", "--", path.name)).endswith(": lfs"):
            return name
    return None


def _git(folder: Path, url: str, words: tuple[str, ...], *, check: bool = True, timeout: int = TIMEOUT_SECONDS) -> str:
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    env |= {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["git", *_SETTINGS, *words],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            start_new_session=True,  # no terminal, so ssh cannot prompt
        )
    except subprocess.TimeoutExpired:
        raise UnreachableError(f"git took over {timeout} s to fetch {without_credentials(url)}") from None
    if done.returncode and check:
        raise _failure(url, done.stderr)
    return done.stdout.strip()


def _failure(url: str, output: str) -> YarnsubmitError:
    if _NO_LFS.search(output):
        return InvalidError(
            f"{without_credentials(url)} keeps files in Git LFS, and this machine has no git-lfs to fetch them",
            hint="install git-lfs",
        )
    text = without_credentials(" ".join(output.split()))
    login = re.search(r"://([^/]*)@", url)
    password = login[1].rpartition(":")[2] if login else ""
    if password:
        text = text.replace(password, "***").replace(unquote(password), "***")
    message = f"git could not fetch {without_credentials(url)}: {text[-500:]}"
    if _DENIED.search(output):
        return CredentialsError(message)
    if _UNREACHABLE.search(output):
        return UnreachableError(message)
    return InvalidError(message)
