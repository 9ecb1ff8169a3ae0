"""Install what the tests need beyond Python packages: Chromium, and Java for Spark."""

import os
import shutil
import subprocess
import sys


def system_package(name: str) -> None:
    if not shutil.which("apt-get"):
        raise SystemExit(f"The tests need {name}. Install it with your package manager.")
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run([*apt, "update", "-qq"], check=True, env=quiet)
    subprocess.run([*apt, "install", "-y", "-qq", name], check=True, env=quiet)


def playwright_installs_chromium() -> bool:
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    try:
        return subprocess.run(command, capture_output=True, timeout=180).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def main() -> None:
    on_path = any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not on_path and not playwright_installs_chromium():
        system_package("chromium")
    if not shutil.which("java"):
        system_package("default-jre-headless")


if __name__ == "__main__":
    main()
