import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest
from project import BINARY, ROOT, Project, junit, read_yaml
from runner import ACTION, Step, run_action

NOTES = {"snapshots": "snapshots", "command": "python3 server.py", "rules": "rules.yaml"}
SHELL = "a'b\"c $(touch spliced) `touch spliced`; touch spliced * &"
RUNNER = "\n::add-mask::x\r::set-output name=a::b\n##[error]y\n</pre>\n```\n# <img src=x> &lt;\n"


def headings(step: Step) -> list[str]:
    """Return the summary's headings, having checked that all else in it is plain text."""
    outside = re.sub(r"<pre>[^<>]*</pre>", "", step.summary).replace("The log has the rest.", "")
    lines = [line for line in outside.splitlines() if line]
    assert all(line.startswith("### Sightglass ") for line in lines), step.summary
    return [line.removeprefix("### Sightglass ") for line in lines]


def assert_ended(step: Step, status: int) -> None:
    assert (step.status, step.outputs["status"]) == (status, str(status)), step.log
    word = ["", "failed", "could not run"][status]
    assert step.commands() == ([f"::error::Sightglass {word}. The job summary has the details."] if status else [])


def test_every_input_is_a_variable_and_none_is_in_the_shell_line() -> None:
    [step] = ACTION["runs"]["steps"]
    assert "${{" not in step["run"]
    assert sorted(step["env"].values()) == sorted(f"${{{{ inputs.{name} }}}}" for name in ACTION["inputs"])


def test_the_example_workflow_builds_the_binary_and_passes(project: Project) -> None:
    steps = read_yaml(project.folder / ".github/workflows/mcp.yml")["jobs"]["test"]["steps"]
    [inputs] = [step["with"] for step in steps if step.get("id") == "sightglass"]
    names = ["GOROOT", "GOCACHE", "GOMODCACHE"]
    go = dict(zip(names, subprocess.check_output(["go", "env", *names], cwd=ROOT, text=True).splitlines()))
    path = os.pathsep.join([f"{go['GOROOT']}/bin", project.env["PATH"]])
    step = run_action(project, inputs | {"binary": ""}, PATH=path, GOPROXY="off", GOOS="plan9", **go)

    assert_ended(step, 0)
    assert headings(step) == ["verify: passed", "check: passed", "assert: passed"]
    reports = project.folder / "sightglass-reports"
    assert junit(reports / "verify.xml") == (1, 0)
    assert junit(reports / "assert-1.xml") == (4, 0)
    assert junit(reports / "check-1.xml")[1] == 0
    assert Path(step.outputs["binary"]).is_relative_to(project.env["TMPDIR"])
    assert project.run(step.outputs["binary"], "version").returncode == 0


def test_a_changed_value_fails_and_the_rest_still_runs(project: Project) -> None:
    project.miscount()
    step = run_action(project, NOTES)
    assert_ended(step, 1)
    assert headings(step) == ["verify: failed", "check: passed", "assert: passed"]
    assert "703" in step.summary and "703" in step.log
    assert junit(project.folder / "sightglass-reports/verify.xml") == (1, 1)
    assert_ended(run_action(project, NOTES | {"mode": "structural"}), 0)


def test_traces_are_judged_one_by_one(project: Project) -> None:
    for _ in range(2):
        assert project.pytest("-k", "rules", "--sightglass-traces=my traces").returncode == 0
    project.edit("rules.yaml", "max_steps: 5", "max_steps: 1")
    step = run_action(project, {"traces": "my traces/", "rules": "rules.yaml", "check": "false", "reports": "out"})
    assert_ended(step, 1)
    assert headings(step) == ["assert: failed"]
    assert [junit(report) for report in (project.folder / "out").iterdir()] == [(4, 1), (4, 1)]


def test_strict_fails_on_a_warning(project: Project) -> None:
    project.edit(".sightglass.yaml", "diff:", "check: {slow-start: 1ns}\ndiff:")
    assert_ended(run_action(project, NOTES), 0)
    assert "check: failed" in headings(run_action(project, NOTES | {"strict": "true"}))


def test_a_server_at_a_url(project: Project) -> None:
    listen = [str(BINARY), "run", "--listen=0", "--", "python3", "server.py"]
    env = project.env | {"SIGHTGLASS_LISTEN_SECRET": "open-sesame-0123456789"}
    with subprocess.Popen(listen, cwd=project.folder, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            inputs = {"snapshots": "snapshots", "url": server.stderr.readline().split()[-1], "bearer-env": "KEY"}
            step = run_action(project, inputs, KEY="open-sesame-0123456789")
        finally:
            server.terminate()
    assert_ended(step, 0)
    assert headings(step) == ["verify: passed", "check: passed"]


def test_what_a_server_prints_stays_text(project: Project) -> None:
    project.crash(RUNNER)
    step = run_action(project, NOTES)
    assert_ended(step, 1)
    assert headings(step) == ["verify: failed", "check: failed", "assert: failed"]
    assert "::add-mask::x" in step.log
    assert "# <img src=x> &lt;" in unescape(step.summary)


def test_a_long_log_fits_in_the_summary(project: Project) -> None:
    (project.folder / "rules.yaml").write_text(f"- tool_called: '{'&' * 100}'\n" * 3000)
    step = run_action(project, NOTES)
    assert headings(step)[-1] == "assert: failed"
    assert step.log.count("FAIL") == 3000
    assert len(step.summary.encode()) < 2**20 / 3 and step.summary.endswith("The log has the rest.\n\n")


def test_odd_names_are_only_names(project: Project) -> None:
    odd = f"-{SHELL}"
    folder = shutil.copytree(ROOT / "examples/notes", project.folder / f"{odd}\n::warning::")
    shutil.copy(project.snapshot, folder / f"{odd}.yaml")
    (folder / "rules.yaml").rename(folder / f"{odd}\nrules")
    (folder / "server.py").rename(folder / "$(touch spliced) server.py")
    (folder / f"{odd}\nbinary").symlink_to(BINARY)
    inputs = {
        "working-directory": folder.name,
        "snapshots": f"\n  snapshots \r\n{odd}.yaml\n\n",
        "command": "python3 '$(touch spliced) server.py' ; touch spliced\n`touch spliced`",
        "rules": f"{odd}\nrules",
        "reports": odd,
        "binary": f"./{odd}\nbinary",
    }
    step = run_action(project, inputs)
    assert_ended(step, 0)
    assert junit(folder / odd / "verify.xml") == (2, 0)
    assert junit(folder / odd / "assert-2.xml") == (4, 0)
    assert os.path.samefile(step.outputs["binary"], BINARY)
    assert not list(project.scratch.rglob("spliced"))


@pytest.mark.parametrize("name", sorted(ACTION["inputs"].keys() - {"bearer-env", "command", "reports"}))
def test_a_hostile_input_is_refused_as_text(project: Project, name: str) -> None:
    step = run_action(project, NOTES | {name: SHELL + RUNNER})
    assert_ended(step, 2)
    assert headings(step)[-1].endswith(": could not run")
    assert not list(project.scratch.rglob("spliced"))


@pytest.mark.parametrize("command, cause", [("no-such-server", "was not found"), (SHELL + RUNNER, "check its quotes")])
def test_a_server_that_cannot_start_cannot_be_verified(project: Project, command: str, cause: str) -> None:
    step = run_action(project, NOTES | {"command": command})
    assert_ended(step, 2)
    assert headings(step)[0] == "verify: could not run" and cause in step.summary
    assert not list(project.scratch.rglob("spliced"))


@pytest.mark.parametrize(
    "inputs, message",
    [
        ({}, "There is nothing to do"),
        ({"traces": "tests", "check": "false"}, "There is nothing to do"),
        ({"traces": "tests"}, "There are no traces at ./tests"),
        ({"snapshots": "snapshots"}, "give either command or url"),
        ({"command": "python3 server.py"}, "Give snapshots"),
        (NOTES | {"snapshots": "tests"}, "no snapshots"),
    ],
)
def test_checking_nothing_is_not_a_pass(project: Project, inputs: dict[str, str], message: str) -> None:
    step = run_action(project, inputs)
    assert_ended(step, 2)
    assert message in step.summary
