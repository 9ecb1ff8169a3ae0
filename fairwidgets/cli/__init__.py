"""The `fairwidgets` command. Each subcommand is a module with `add_to(commands)`."""

import argparse
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from fairwidgets._version import __version__
from fairwidgets.cli import check, compare, demo, gallery, report
from fairwidgets.cli.output import printable
from fairwidgets.core.errors import DataWarning, InputError

_SUBCOMMANDS = (report, check, compare, demo, gallery)
# Status 1 belongs to `check`, so a pipeline never takes a failure to run for a finding.
_BAD_INPUT, _OWN_FAULT, _INTERRUPTED, _BROKEN_PIPE = 2, 3, 130, 141


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataWarning)
            warnings.showwarning = _show_warning
            args = _parser().parse_args(argv)
            status: int = args.run(args)
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        # Python flushes once more on exit, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except (InputError, OSError) as error:
        print(f"error: {printable(error)}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception:
        traceback.print_exc()
        return _OWN_FAULT


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="fairwidgets", description="Compare a score or decisions across groups.")
    parser.add_argument("--version", action="version", version=f"fairwidgets {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in _SUBCOMMANDS:
        subcommand.add_to(commands)
    return parser


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)
