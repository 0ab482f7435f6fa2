"""The command that the records in data/studies name: `python -m tools.experiments NAME`."""

import argparse

from tools import course
from tools.author.experiments import code_of, store_runs


def main() -> None:
    names = [entry.name for entry in course.entries() if code_of(entry.name)]
    parser = argparse.ArgumentParser(description="Store a post's comparison over five seeds.")
    parser.add_argument("name", choices=names)
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args()
    store_runs(args.name, args.jobs, command=f"python -m tools.experiments {args.name}")


if __name__ == "__main__":
    main()
