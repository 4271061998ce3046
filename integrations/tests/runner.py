"""Runs action.yml's step as GitHub's runner would."""

import re
from dataclasses import dataclass

from project import BINARY, ROOT, Project, read_yaml

ACTION = read_yaml(ROOT / "action.yml")


@dataclass
class Step:
    status: int
    log: str
    summary: str
    outputs: dict[str, str]

    def commands(self) -> list[str]:
        """Return the lines of the log that the runner would obey, apart from those that stop and resume it."""
        obeyed, resume = [], ""
        for line in self.log.splitlines():
            if resume:
                resume = "" if line == resume else resume
            elif stop := re.fullmatch(r"::stop-commands::(\w+)", line):
                resume = f"::{stop[1]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        assert not resume, "later steps' commands would be ignored"
        return obeyed


def run_action(project: Project, inputs: dict[str, str], **env: str) -> Step:
    assert inputs.keys() <= ACTION["inputs"].keys()
    values = {name: about.get("default", "") for name, about in ACTION["inputs"].items()}
    values |= {"binary": str(BINARY)} | inputs
    [step] = ACTION["runs"]["steps"]
    for name, expression in step["env"].items():
        env[name] = values[expression.removeprefix("${{ inputs.").removesuffix(" }}")]
    summary, outputs = project.scratch / "summary", project.scratch / "outputs"
    summary.write_text("")
    outputs.write_text("")
    env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs)}
    env["RUNNER_TEMP"] = project.env["TMPDIR"]
    done = project.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], **env)
    written = re.findall(r"^(\w+)<<(\w+)\n(.*?)\n\2$", outputs.read_text(), re.MULTILINE | re.DOTALL)
    return Step(done.returncode, done.stdout, summary.read_text(), {name: value for name, _, value in written})
