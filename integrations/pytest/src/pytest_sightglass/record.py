"""Records what a test's own client says to a server, and judges it."""

import json
import shutil
import tempfile
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from .binary import Binary, StrPath, absolute, fail, target
from .verify import Mode, comparison


@dataclass(frozen=True)
class Call:
    method: str
    name: str  # the tool, prompt or URI; empty for other methods
    status: Literal["ok", "failed", "pending", "cancelled", "blocked"]
    error: str


@dataclass(frozen=True)
class Recording:
    """One session. Start `command` in place of the server, and close the client before judging."""

    command: list[str]
    trace: Path
    _binary: Binary
    _update: bool

    def calls(self) -> list[Call]:
        """Return the session's calls, in order."""
        rows = json.loads(self._binary.run("calls", "--json", self._recorded()))
        return [Call(row["method"], row["name"], row["status"], row["error"]) for row in rows]

    def check(self, *, strict: bool = False, flags: Sequence[str] = ()) -> None:
        """Fail if `sightglass check` finds an error, or with `strict` a warning."""
        self._binary.run("check", self._recorded(), *(["--strict"] if strict else []), *flags)

    def assert_rules(self, rules: StrPath) -> None:
        """Fail unless the session passes every rule in a file."""
        self._binary.run("assert", f"--rules={absolute(rules)}", self._recorded())

    def assert_snapshot(self, path: StrPath, *, mode: Mode | None = None, ignore: Sequence[str] = ()) -> None:
        """Fail with the diff unless the session matches a snapshot. --sightglass-update writes one that does not."""
        saved = Path(absolute(path))
        if not saved.exists() and not self._update:
            fail(f"There is no snapshot {saved}. Run pytest with --sightglass-update to write it.")
        self._refuse_broken()
        saved.parent.mkdir(parents=True, exist_ok=True)
        binary = replace(self._binary, folder=saved.parent)  # the snapshot's project has the redaction rules
        with tempfile.TemporaryDirectory() as folder:
            fresh = Path(folder, saved.name)
            binary.run("snapshot", self._recorded(), f"--out={fresh}")
            # Only the recording has the values that can be fitted to the saved placeholders.
            compare = [str(saved), self._recorded(), *comparison(mode, ignore)]
            if not self._update:
                binary.run("diff", *compare, advice="If the changes are meant, run it again with --sightglass-update.")
            elif not saved.exists() or binary.attempt("diff", *compare).returncode != 0:
                shutil.copyfile(fresh, saved)

    def _refuse_broken(self) -> None:
        """Fail if the server crashed or hung. A snapshot would leave the call out, and so accept that."""
        rules = ["server-crashed", "unanswered-request"]
        report = self._binary.attempt("check", self._recorded(), "--json", f"--on={','.join(rules)}")
        for finding in json.loads(report.stdout)["findings"]:
            if finding["rule"] in rules and finding["severity"] != "info":
                evidence = [f"  {each['text']}" for each in finding["evidence"]]
                fail("\n".join([f"This session cannot be a snapshot. {finding['message']}", *evidence]))

    def _recorded(self) -> str:
        if not self.trace.exists():
            fail("Nothing was recorded. Start the recording's command in place of the server.")
        return str(self.trace)


@dataclass(frozen=True)
class Recorder:
    """The `sightglass_record` fixture."""

    _binary: Binary
    _update: bool
    _folder: Path
    _test: str

    def __call__(
        self,
        command: Sequence[StrPath] | None = None,
        *,
        url: str | None = None,
        name: str | None = None,
        flags: Sequence[str] = (),
    ) -> Recording:
        """Prepare to record a server. `flags` are any others of `sightglass run`."""
        self._folder.mkdir(parents=True, exist_ok=True)
        trace = self._folder / f"{self._test}-{uuid.uuid4().hex[:8]}.jsonl"
        args = [f"--out={trace}", *([f"--name={name}"] if name else []), *flags, *target(command, url)]
        return Recording(self._binary.command("run", *args), trace, self._binary, self._update)
