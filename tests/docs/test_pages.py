"""The examples in the manual work."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.docs import reference
from tests.sites import SPECS
from tests.testbed.system import CHECKOUT, SYSTEM_PATH

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def section(page, heading):
    """Return the text under a second-level heading of the page, with its subsections."""
    (text,) = re.findall(rf"(?ms)^## {re.escape(heading)}\n(.*?)(?=^## |\Z)", (CHECKOUT / page).read_text())
    return text


def blocks(page, language, heading=None):
    text = section(page, heading) if heading else (CHECKOUT / page).read_text()
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def in_shell(site, script):
    site.env["PATH"] = f"{Path(sys.executable).parent}:{SYSTEM_PATH}"
    done = subprocess.run(["sh", "-ec", script], cwd=site.folder, env=site.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def follow(site, text):
    """Do what a reader does: save each block whose first line names a file, and type each shell block.

    Return what the commands have printed on both streams.
    """
    printed = ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if named := re.match(r"# (\S+\.\w+)\n", block):
            site.write(named[1], block)
        elif language == "sh":
            printed += in_shell(site, f"exec 2>&1\n{block}").stdout
    return printed


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", section("README.md", "Manual"))
    assert sorted(listed) == [page.name for page in PAGES[1:]]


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
    names = ("tutorial", "job-file", "dependencies", "hdfs-data", "profiles", "distributed", "long-jobs", "yarn")
    names += ("kubernetes", "volumes", "artifacts", "history", "cron-and-oozie")
    pages = ["README.md", *(f"docs/{name}.md" for name in names)]
    texts = [block for page in pages for block in blocks(page, "yaml")]
    texts += blocks("docs/walkthroughs.md", "yaml", "A Keras project")
    files = [site.write(f"{number}.yaml", text) for number, text in enumerate(texts)]
    assert len(files) >= len(pages)
    site.run("validate", *files).expect(0)


def test_the_readmes_job_gives_a_model(site):
    (site.folder / "yarnsubmit.yaml").unlink()
    assert follow(site, section("README.md", "A first job")).endswith("3.00\n")


def test_the_tutorial(site):
    (site.folder / "yarnsubmit.yaml").unlink()
    text = (CHECKOUT / "docs/tutorial.md").read_text()
    rehearsal, on_the_cluster = text.split("For the next commands")
    printed = follow(site, rehearsal)
    assert re.findall(r"(?m)^epoch (\d)", printed) == [*"12345", *"678", *"12", *"12", *"12345"]
    assert "exit code 1" in printed and '"restart_policy": "NEVER"' in printed
    assert len(re.findall(r"(?m)^train-\w+ +succeeded .* 0\.00\d+", printed)) == 3

    site.env["YARNSUBMIT_PROFILE"] = "laptop"  # It stands in for the cluster.
    assert "train-first deleted" in follow(site, on_the_cluster)
    for folder in ("out", "from-cluster"):
        assert json.loads((site.folder / folder / "model.json").read_text()) == {"weight": 2.90625}


def test_the_hdfs_page(site):
    assert "train-images" in follow(site, section("docs/hdfs-data.md", "Copy a folder to each replica"))
    assert "/datasets/mnist" in site.run("render", "job.yaml").expect(0).out


def test_the_volumes_page(site):
    site.write("data/train-images", "")
    site.write("labels.csv", "")
    follow(site, (CHECKOUT / "docs/volumes.md").read_text())
    assert (site.folder / "listing.txt").read_text().endswith("/mnist:\nlabels.csv\ntrain-images\n")


def test_the_profiles_of_the_kerberos_page_are_valid(shell):
    whole, *fragments = map(yaml.safe_load, blocks("docs/kerberos.md", "yaml"))
    for keys in (whole["profiles"]["prod"], *fragments):
        shell.profile(**keys)
        shell("validate", "yarnsubmit.yaml").expect(0)


def test_the_scheduled_prune_finds_its_profile_from_another_folder(site):
    (command,) = blocks("docs/cron-and-oozie.md", "sh", "Remove old runs")
    done = in_shell(site, "cd /\n" + command.replace("/srv/ml", str(site.folder)))
    assert done.stdout + done.stderr == ""


def test_the_job_of_yarn_8220_renders_as_shown(shell, monkeypatch):
    (job,), (command,), (shown,) = (blocks("docs/yarn-8220.md", language) for language in ("yaml", "sh", "json"))
    assert yaml.safe_load(job) == yaml.safe_load((SPECS / "yarn-8220.yaml").read_text())
    monkeypatch.chdir(CHECKOUT)
    assert shell(*command.split()[1:]).expect(0).json == json.loads(shown)


def test_the_faults_of_yarn_8220_draw_the_warnings_that_the_page_names(shell):
    (yarnfile,) = map(json.loads, blocks("docs/yarn-8220.md", "json"))
    assert shell.problems(yarnfile, name="Yarnfile") == {}
    (worker,) = yarnfile["components"]
    worker["launch_command"] = worker["launch_command"].replace("-dir,", "-dir=")
    del worker["restart_policy"]
    yarnfile["kerberos_principal"]["principal_name"] = "etl@EXAMPLE.COM"
    named = re.findall(
        r"(?m)`(\w+-\w+)` \|$", section("docs/yarn-8220.md", "Why the original does not work as printed")
    )
    found = {place.split()[1] for place in shell.problems(yarnfile, name="Yarnfile")}
    assert found == set(named)


@pytest.mark.parametrize(
    ("profile", "left_out"), [("prod", []), ("laptop", ["hello.json", "web.json", "yarn-8220.yaml"])]
)
def test_the_example_profiles_fit_every_example(shell, profile, left_out):
    profiles = SPECS / "profiles.example.yaml"
    files = [*SPECS.rglob("*.yaml"), *SPECS.rglob("*.json")]
    jobs = [file for file in files if file.name not in (profiles.name, "role.yaml", *left_out)]
    assert len(jobs) > 10
    shell("validate", *jobs, "--config", profiles, "--profile", profile, "--strict").expect(0)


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


def test_the_commands_of_doctor(site):
    script = "".join(blocks("docs/troubleshooting.md", "sh", "Check the cluster with doctor"))
    assert "train fits" in in_shell(site, f"yarnsubmit init\n{script}").stdout


def test_each_message_of_the_troubleshooting_page_is_one_of_ours():
    source = re.sub(r'"\s+f?"', "", "".join(path.read_text() for path in (CHECKOUT / "yarnsubmit").rglob("*.py")))
    cells = re.findall(r"(?m)^\| (`.*?`) \|", section("docs/troubleshooting.md", "Messages"))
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
    printed = follow(site, (CHECKOUT / "docs/history.md").read_text())
    assert "best: tune-first-" in printed and (site.folder / "sent/train.py").exists()
    assert site.status("tune")["outputs"] == {"loss": "0.05"}
    assert [key for key in site.run("show", "tune", "-o", "json").json if key not in site.status("tune")] == [
        *("params", "description", "submitted_by", "submitted_from", "sweep", "plan", "attempts", "not_recorded")
    ]


def test_the_example_of_a_problem(site):
    (shown,) = blocks("docs/job-file.md", "text")
    site.write("mnist.yaml", "name: a\ncommand: x\nroles:\n  worker:\n    resources: {gpu: 1}\n")
    assert site.run("validate", "mnist.yaml").expect(3).err == shown
