"""Runs the built program as a script would."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent.parent
PROGRAM = os.environ.get("REGBOT", str(ROOT / "build" / "regbot"))
# The sanitizers exit with 1 by default, which a test could take for an expected failure.
ENVIRONMENT = {key: value for key, value in os.environ.items()
               if not key.lower().endswith("_proxy") and not key.startswith("REGBOT_")} | {
    "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    "G_DEBUG": "fatal-criticals", "G_SLICE": "always-malloc"}


class Regbot:
    """The program, with its configuration and state in `folder`. `now` fixes its clock and leaves all else real;
    for a replay, pass `--now` among a command's arguments."""

    def __init__(self, folder: Path, now: str | None = None) -> None:
        self.folder, self.now = folder, now
        self.environment = dict(ENVIRONMENT)
        self.config: dict[str, Any] = {}
        self.configure()

    def configure(self, **sections: Any) -> None:
        """Set top-level keys of regbot.yaml, keeping the others."""
        self.config |= sections
        self.write("regbot.yaml", yaml.safe_dump(self.config))

    def write(self, name: str, content: Any) -> Path:
        """Write bytes, text or, from anything else, JSON into the folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def command(self, *args: Any) -> list[str]:
        clock = ["--test-clock", self.now] if self.now else []
        return [PROGRAM, "-c", str(self.folder / "regbot.yaml"), *clock, *map(str, args)]

    def run(self, *args: Any, status: int | None = 0, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run a command and check its exit status, unless `status` is None."""
        done = subprocess.run(self.command(*args), cwd=self.folder, env=self.environment, input=stdin,
                              capture_output=True, text=True, timeout=600)
        assert status is None or done.returncode == status, f"exit {done.returncode}\n{done.stderr}\n{done.stdout}"
        return done

    def text(self, *args: Any, stdin: str = "") -> str:
        return self.run(*args, stdin=stdin).stdout

    def json(self, *args: Any, status: int = 0, stdin: str = "") -> Any:
        return json.loads(self.run("--json", *args, status=status, stdin=stdin).stdout)

    def error(self, *args: Any, status: int = 1) -> str:
        """What a command that must fail says on standard error."""
        return self.run(*args, status=status).stderr
