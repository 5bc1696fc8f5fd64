"""The demo's simulated release, for tests of the whole pipeline."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml
from program import ROOT, Regbot


def lay_out(folder: Path, scale: float = 0.5, noise: float = 0.2) -> dict[str, Any]:
    """Write the release into the new `folder`, and return the truth about it."""
    demo = ROOT / "deploy" / "demo"
    subprocess.run([sys.executable, demo / "world.py", demo / "release.toml", folder, "--scale", str(scale),
                    "--noise", str(noise)], check=True)
    return json.loads((folder / "truth.json").read_text())


def connect(regbot: Regbot, folder: Path) -> None:
    for name in ["bucket", "payloads", "git"]:
        (regbot.folder / name).symlink_to(folder / name)
    regbot.configure(**yaml.safe_load((folder / "regbot.yaml").read_text()))
