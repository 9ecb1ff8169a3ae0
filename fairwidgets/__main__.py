"""`python -m fairwidgets` is the `fairwidgets` command."""

from fairwidgets.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
