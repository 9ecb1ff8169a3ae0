"""Install the wheel beside the oldest dependencies that it declares, and run the tests there.

With `prepare`, it only installs those dependencies.
"""

import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
ENVIRONMENT = ROOT / ".venv" / "oldest"
PYTHON = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin") / "python"
TEST_TOOLS = [
    *("pytest", "pytest-xdist", "hypothesis", "scikit-learn", "fairlearn"),
    *("odfpy", "xlwt", "pypdf", "psutil", "playwright", "jupyterlab"),
]
# The kernel and the front end that go with ipywidgets 7.
OLD_JUPYTER = ["ipython==7.34.0", "ipykernel==6.17.1", "jupyterlab_widgets<2"]
EXTRAS = ["polars", "duckdb", "dask", "export"]
# The rest, and Spark, need hosts or tools that have requirements of their own.
SUITES = [
    *("core", "audit", "ingest", "parity", "sharing", "widgets", "wire", "cli", "datasets"),
    *("teaching", "results", "engines", "browser/notebooks/test_lab_linking.py"),
    *("browser/views/test_each_view.py", "browser/teaching/test_simulator_and_exercise.py"),
]


def install(*more: str | Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [each for name in EXTRAS for each in project["optional-dependencies"][name]]
    oldest = [each.replace(">=", "==") for each in (*project["dependencies"], *extras)]
    venv.create(ENVIRONMENT, with_pip=not PYTHON.exists())
    pip = [PYTHON, "-m", "pip", "install", "-q"]
    subprocess.run([*pip, *oldest, *OLD_JUPYTER, *TEST_TOOLS, *more], check=True)


def run_tests() -> int:
    with tempfile.TemporaryDirectory() as folder:
        # Away from the checkout, so that the tests import the installed package.
        work = Path(folder)
        for name in ("tests", "notebooks"):
            shutil.copytree(ROOT / name, work / name)
        for name in ("conftest.py", "pyproject.toml"):
            shutil.copy(ROOT / name, work)
        suites = [f"tests/{name}" for name in SUITES]
        options = ["-q", "-n", "2", "--dist", "loadgroup", "-m", "not java"]
        options += ["-W", "ignore:Deprecated in traitlets 4.1"]  # From inside ipywidgets 7.
        return subprocess.run([PYTHON, "-m", "pytest", *options, *suites], cwd=work).returncode


if __name__ == "__main__":
    if sys.argv[1:] == ["prepare"]:
        install()
    else:
        install(ROOT)
        sys.exit(run_tests())
