"""The start of the `silica` command."""

import sys

from silica.core import warm


def main() -> None:
    if (status := warm.delegate(sys.argv[1:])) is not None:
        sys.exit(status)
    from silica import cli  # a job that is delegated needs none of its imports

    cli.main()


if __name__ == "__main__":
    main()
