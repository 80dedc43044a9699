"""Say what some files hold, read as one cohort."""

import json
from argparse import ArgumentParser, Namespace

from mipgui.commands.arguments import add_files, reading_of


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--json", action="store_true", help="answer in JSON")


def run(args: Namespace) -> int:
    from mipgui.data.description import describe, describe_text

    description = describe(args.files, reading_of(args))
    print(json.dumps(description, indent=2) if args.json else describe_text(description))
    return 0
