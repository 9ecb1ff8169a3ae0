"""Install what the tests need beyond Python packages.

Each argument names a tool: `chromium`, `java` for Spark, `browsers` for Firefox and WebKit, `wine`.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# Each program that `make hosts` runs, and the Debian package that has it.
OTHER_BROWSERS = {
    "firefox-esr": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
}


def system_packages(*names: str) -> None:
    if not shutil.which("apt-get"):
        raise SystemExit(f"Install these with your package manager: {', '.join(names)}.")
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run([*apt, "update", "-qq"], check=True, env=quiet)
    install = [*apt, "install", "-y", "-qq", "--no-install-recommends", *names]
    subprocess.run(install, check=True, env=quiet)


def playwright_installs_chromium() -> bool:
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    try:
        return subprocess.run(command, capture_output=True, timeout=180).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def install_chromium() -> None:
    on_path = any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not on_path and not playwright_installs_chromium():
        system_packages("chromium")


def install_java() -> None:
    if not shutil.which("java"):
        system_packages("default-jre-headless")


def install_wine() -> None:
    if not shutil.which("wine"):
        system_packages("wine", "wine64")


def install_other_browsers() -> None:
    if missing := [name for program, name in OTHER_BROWSERS.items() if not shutil.which(program)]:
        system_packages(*missing)
    if not shutil.which("geckodriver"):  # Debian has none.
        if not shutil.which("micromamba"):
            raise SystemExit("Put geckodriver on the PATH, or install micromamba to fetch it.")
        folder = Path(sys.prefix) / "geckodriver"
        create = ["micromamba", "create", "-qy", "-p", str(folder), "-c", "conda-forge"]
        subprocess.run([*create, "geckodriver"], check=True)
        Path(sys.executable).with_name("geckodriver").symlink_to(folder / "bin" / "geckodriver")


INSTALLERS = {
    "chromium": install_chromium,
    "java": install_java,
    "browsers": install_other_browsers,
    "wine": install_wine,
}

if __name__ == "__main__":
    for tool in sys.argv[1:]:
        INSTALLERS[tool]()
