"""Install the wheel in a new environment, and run the tests there, away from the checkout.

The one argument names the environment: `oldest`, `newest` or `windows`. Each run starts from
nothing, in a temporary folder. To run fewer tests, set PYTEST_ADDOPTS, as in "-k notes".
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = ["polars", "duckdb", "dask", "export"]
TEST_TOOLS = [
    *("pytest", "pytest-xdist", "hypothesis", "scikit-learn", "fairlearn"),
    *("odfpy", "xlwt", "pypdf", "psutil", "playwright", "nbclient"),
]
# The mirror tests take minutes, and so are left to `make test`, as are the simulations and Spark.
PYTHON_SUITES = sorted(
    {test.relative_to(ROOT / "tests").parts[0] for test in ROOT.glob("tests/*/**/test_*.py")}
    - {"browser", "mirror", "notebooks"}
)


def oldest(folder: Path) -> None:
    """The oldest version that pyproject.toml allows of each dependency."""
    extras = [each for name in EXTRAS for each in PROJECT["optional-dependencies"][name]]
    floors = [each.replace(">=", "==") for each in (*PROJECT["dependencies"], *extras)]
    # The kernel and the front end that go with ipywidgets 7.
    jupyter = ["jupyterlab", "ipython==7.34.0", "ipykernel==6.17.1", "jupyterlab_widgets<2"]
    python = folder / "python" / "bin" / "python"
    run("uv", "venv", "--quiet", "--python", sys.executable, folder / "python")
    install(EXTRAS, "--python", python, *floors, *jupyter)

    in_browser = [
        "browser/notebooks/test_lab_linking.py",
        "browser/views/test_each_view.py::test_disparities_and_their_overview",
        "browser/teaching/test_simulator_and_exercise.py",
    ]
    quiet_ipywidgets_7 = ["-W", "ignore:Deprecated in traitlets 4.1"]
    run(python, *pytest_on(*PYTHON_SUITES, *in_browser), *quiet_ipywidgets_7, cwd=folder)


def newest(folder: Path) -> None:
    """conda-forge's newest Python, with the newest dependencies that are built for it."""
    python = folder / "python" / "bin" / "python"
    conda_forge(folder / "python", "python")
    install(EXTRAS, "--python", python, "ipykernel")
    run(python, "--version")
    run(python, *pytest_on(*PYTHON_SUITES, "notebooks"), cwd=folder)


def windows(folder: Path) -> None:
    """Windows' own Python and Windows wheels, under Wine."""
    # Under Debian's Wine 8, Python 3.12 crashes, and a later rpds-py does not load.
    version, loadable = "3.11", ["rpds-py==0.18.0", "jsonschema==4.23.0"]
    conda_forge(folder / "python", "--platform", "win-64", f"python={version}")
    packages = folder / "python" / "Lib" / "site-packages"
    target = ["--python-platform", "windows", "--python-version", version, "--target", packages]
    install(["duckdb", "dask", "export"], *target, *loadable)

    os.environ["WINEPREFIX"] = str(folder / "wine")
    os.environ["WINEDEBUG"] = "-all"
    # Wine's own C runtime lacks functions that NumPy calls, so Python's copy comes first.
    os.environ["WINEDLLOVERRIDES"] = "ucrtbase=n,b"
    tests = [*pytest_on("ingest/files", "sharing", "cli"), "-p", "tests.fixtures.wine"]
    one_process = ["-n", "0"]  # Under Wine, starting more takes longer than they save.
    try:
        wine("winecfg", "-v", "win10", cwd=folder)
        wine(folder / "python" / "python.exe", *tests, *one_process, cwd=folder)
    finally:
        run("wineserver", "--wait")  # It writes to the folder as it ends.


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True)


def wine(*command: str | Path, cwd: Path) -> None:
    """Through pipes, since Python does not start under Wine when its output is a file."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=cwd, **pipes) as process:
        for line in process.stdout:
            print(line.decode("cp1252", "replace").rstrip(), flush=True)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def conda_forge(prefix: Path, *wanted: str) -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("Install micromamba, which fetches this Python from conda-forge.")
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, *channel, *wanted)


def install(extras: list[str], *more: str | Path) -> None:
    (wheel,) = (ROOT / "dist").glob("*.whl")
    package = f"{wheel}[{','.join(extras)}]"
    nothing_to_compile = ["--only-binary", ":all:", "--no-binary", "odfpy"]
    run("uv", "pip", "install", "--quiet", *nothing_to_compile, package, *TEST_TOOLS, *more)


def pytest_on(*suites: str) -> list[str]:
    options = ["-q", "-n", "2", "--dist", "loadgroup", "-m", "not java", "-rfEs"]
    # It repeats for each awkward audit what the next test of that file does for one.
    options += ["--deselect", "tests/widgets/test_charts.py::test_every_chart_is_plain_json"]
    return ["-m", "pytest", *options, *(f"tests/{name}" for name in suites)]


def copy_tests(folder: Path) -> None:
    """Without the package beside them, so that they import the installed one."""
    for name in ("tests", "notebooks"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)


if __name__ == "__main__":
    test_in = {"oldest": oldest, "newest": newest, "windows": windows}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as temporary:
        copy_tests(Path(temporary))
        try:
            test_in(Path(temporary))
        except subprocess.CalledProcessError as error:  # The program has said what went wrong.
            sys.exit(error.returncode)
