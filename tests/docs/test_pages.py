"""The examples in the manual work."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs import reference
from tests.testbed.system import CHECKOUT, SYSTEM_PATH

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (CHECKOUT / page).read_text())


def in_shell(site, script):
    site.env["PATH"] = f"{Path(sys.executable).parent}:{SYSTEM_PATH}"
    done = subprocess.run(["sh", "-ec", script], cwd=site.folder, env=site.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run `make schemas`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
    for name, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (name or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_job_file_and_profile_is_valid(site):
    for name in ("src/train.py", "digits/train.py", "vocab.txt", "requirements.txt", "env.tar.gz"):
        site.write(name, "")
    site.write("team/base.yaml", "queue: ml")
    (site.folder / "yarnsubmit.yaml").unlink()
    pages = [
        "README.md",
        *(f"docs/{name}.md" for name in ("job-file", "dependencies", "profiles", "distributed", "yarn", "kubernetes")),
        "docs/walkthrough-keras.md",
        "docs/long-jobs.md",
    ]
    texts = [block for page in pages for block in blocks(page, "yaml")]
    files = [site.write(f"{number}.yaml", text) for number, text in enumerate(texts)]
    assert len(files) >= len(pages)
    site.run("validate", *files).expect(0)


def test_the_readmes_job_file_renders_as_shown(site):
    (job,), (shown,) = blocks("README.md", "yaml"), blocks("README.md", "json")
    rendered = site.run("render", site.write("job.yaml", job), "--target", "yarn").expect(0).json
    assert rendered == json.loads(shown)


def test_the_readmes_commands(site):
    (script,) = [block for block in blocks("README.md", "sh") if block.startswith("yarnsubmit")]
    assert "training for 10 epochs" in in_shell(site, script).stderr


def test_the_commands_page(site):
    done = in_shell(site, "yarnsubmit init\n" + "".join(blocks("docs/commands.md", "sh")))
    assert "train-20261225 deleted" in done.stdout
    status = site.submit(site.job("true"))
    (shown,) = map(json.loads, blocks("docs/commands.md", "json"))
    assert (list(shown), list(shown["replicas"][0])) == (list(status), list(status["replicas"][0]))


def test_the_overrides_of_the_kubernetes_page_take_effect(site):
    job = site.write("job.yaml", blocks("docs/kubernetes.md", "yaml")[1])
    rendered = site.run("render", job, "--target", "kubernetes").expect(0).out
    counts = {"team: vision": 2, "ClassName: batch": 2, "Policy: Always": 2, ": writer": 1, "type: LoadBalancer": 1}
    assert {text: rendered.count(text) for text in counts} == counts


def test_the_doctor_page(site):
    assert "train fits" in in_shell(site, "yarnsubmit init\n" + "".join(blocks("docs/doctor.md", "sh"))).stdout


def test_each_message_of_the_troubleshooting_page_is_one_of_ours():
    source = re.sub(r'"\s+f?"', "", "".join(path.read_text() for path in (CHECKOUT / "yarnsubmit").rglob("*.py")))
    cells = re.findall(r"(?m)^\| (`.*?`) \|", (CHECKOUT / "docs/troubleshooting.md").read_text())
    messages = re.findall("`(.*?)`", "".join(cells))
    assert len(messages) > 20 and [message for message in messages if message not in source] == []


def test_the_library_page(site):
    site.run("init").expect(0)
    site.write("example.py", "\n".join(blocks("docs/library.md", "python")[1:]))  # tests/library runs the first
    printed = in_shell(site, "python example.py").stdout
    assert printed.startswith("succeeded 0\n")
    assert json.loads(printed.partition("\n")[2])["components"][0]["resource"]["additional"] == {
        "yarn.io/gpu": {"value": 2}
    }


def test_the_history_page(site):
    site.write("job.yaml", *blocks("docs/history.md", "yaml"))
    site.write(
        "src/train.py", "import os, sys; open(os.environ['YARNSUBMIT_OUTPUT'], 'w').write('loss=' + sys.argv[2])"
    )
    printed = in_shell(site, "".join(blocks("docs/history.md", "sh"))).stdout
    assert "best: tune-first-" in printed and (site.folder / "sent/train.py").exists()
    assert site.status("tune")["outputs"] == {"loss": "0.05"}
    assert [key for key in site.run("show", "tune", "-o", "json").json if key not in site.status("tune")] == [
        *("params", "description", "submitted_by", "submitted_from", "sweep", "plan", "attempts", "not_recorded")
    ]


def test_the_example_of_a_problem(site):
    (shown,) = blocks("docs/job-file.md", "text")
    site.write("mnist.yaml", "name: a\ncommand: x\nroles:\n  worker:\n    resources: {gpu: 1}\n")
    assert site.run("validate", "mnist.yaml").expect(3).err == shown
