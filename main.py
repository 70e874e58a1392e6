"""Start Blocklens from a checkout: `python main.py` is the `blocklens` command."""

from blocklens.cli.app import main

if __name__ == "__main__":
    main()
