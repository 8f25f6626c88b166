"""Builds the Go programs and the API's descriptors into the wheel.

GOOS and GOARCH choose the platform, and GRIDPATH_VERSION the version.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.version import InvalidVersion, Version

VERSION = os.environ.get("GRIDPATH_VERSION", "0.0.0.dev0")
MODULE = Path(__file__).resolve().parents[2]

# The programs are static, so one Linux wheel suits both C libraries. Go needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def go(*arguments: str, **environment: str) -> str:
    environment = {**os.environ, "CGO_ENABLED": "0", **environment}
    return subprocess.check_output(["go", *arguments], cwd=MODULE, env=environment, text=True)


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        try:
            metadata["version"] = str(Version(VERSION))
        except InvalidVersion:  # Such as what `git describe` says between releases.
            metadata["version"] = str(Version("0.0.0.dev0+" + VERSION.replace("+", ".")))


class ProgramsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not (MODULE / "go.mod").exists():
            raise RuntimeError("gridpath builds only inside its repository: install from a clone, a git URL or a wheel")
        if not shutil.which("go"):
            raise RuntimeError("building gridpath needs Go on the PATH: install Go, or install a wheel")
        platform = "/".join(go("env", "GOOS", "GOARCH").split())
        if platform not in PLATFORM_TAGS:
            raise RuntimeError(f"gridpath has no wheel for {platform}, only for {', '.join(PLATFORM_TAGS)}")
        build_data.update(pure_python=False, tag=f"py3-none-{PLATFORM_TAGS[platform]}")

        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            built = Path(self.root, "src", "gridpath", "_built")
        else:
            built = Path(self.scratch.name)
            build_data["force_include"][str(built)] = "gridpath/_built"
        programs = "./client/cmd/gridpath", "./server/cmd/gridpathd"
        go("build", "-trimpath", "-ldflags", f"-s -w -X main.version={VERSION}", "-o", f"{built}/", *programs)
        go("run", "-trimpath", "./client/python/contract", str(built), GOOS="", GOARCH="")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
