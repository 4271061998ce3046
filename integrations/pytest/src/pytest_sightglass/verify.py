"""Replays snapshots against a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .binary import Binary, StrPath, absolute, target

Mode = Literal["structural", "semantic", "strict"]


def comparison(mode: Mode | None, ignore: Sequence[str]) -> list[str]:
    """Return the flags that `verify` and `diff` share."""
    patterns = [ignore] if isinstance(ignore, str) else ignore
    return ([f"--mode={mode}"] if mode else []) + [f"--ignore={pattern}" for pattern in patterns]


@dataclass(frozen=True)
class Verifier:
    """The `sightglass_verify` fixture."""

    _binary: Binary
    _update: bool

    def __call__(
        self,
        path: StrPath,
        command: Sequence[StrPath] | None = None,
        *,
        url: str | None = None,
        mode: Mode | None = None,
        ignore: Sequence[str] = (),
        timeout: float | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        """Replay a snapshot, or a folder of them, and fail with the diff unless the server's answers match.

        `timeout` is in seconds for each request. `flags` are any others of `sightglass verify`.
        """
        args = [absolute(path), *comparison(mode, ignore), *flags]
        if timeout is not None:
            args.append(f"--timeout={timeout:f}s")
        if self._update:
            args.append("--update")
        self._binary.run("verify", *args, *target(command, url))
