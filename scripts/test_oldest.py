"""Install the wheel beside the oldest dependencies that it declares, and run the tests there."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
TEST_TOOLS = [
    *("pytest", "pytest-xdist", "hypothesis", "scikit-learn", "fairlearn", "markdown-it-py"),
    *("odfpy", "xlwt", "pypdf", "psutil", "playwright", "jupyterlab"),
]
EXTRAS = ["polars", "duckdb", "dask", "spss", "export"]
# The rest need engines, hosts or tools that have requirements of their own.
SUITES = ["core", "audit", "ingest", "parity", "sharing", "widgets", "wire", "cli", "datasets"]
BROWSER_SUITES = ["browser/test_views.py", "browser/test_teaching.py"]


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [each for name in EXTRAS for each in project["optional-dependencies"][name]]
    oldest = [each.replace(">=", "==") for each in (*project["dependencies"], *extras)]
    with tempfile.TemporaryDirectory() as folder:
        # Away from the checkout, so that the tests import the installed package.
        work = Path(folder)
        shutil.copytree(ROOT / "tests", work / "tests")
        for name in ("conftest.py", "pyproject.toml"):
            shutil.copy(ROOT / name, work)
        venv.create(work / "env", with_pip=True)
        python = work / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
        subprocess.run(
            [python, "-m", "pip", "install", "-q", ROOT, *oldest, *TEST_TOOLS], check=True
        )
        suites = [f"tests/{name}" for name in (*SUITES, *BROWSER_SUITES)]
        command = [python, "-m", "pytest", "-q", "-n", "2", "--dist", "loadgroup", *suites]
        return subprocess.run(command, cwd=work).returncode


if __name__ == "__main__":
    sys.exit(main())
