"""`python -m hushfind.app` is the `hushfind` command."""

from hushfind.app.cli import main

if __name__ == "__main__":
    main()
