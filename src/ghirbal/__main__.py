"""`python -m ghirbal` is the `ghirbal` command."""

from ghirbal.cli.app import main

if __name__ == "__main__":
    main()
