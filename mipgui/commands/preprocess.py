"""Filter, merge and scale a count table, and write it with samples in rows."""

import sys
from argparse import ArgumentParser, Namespace

from mipgui.commands.arguments import (
    add_csv_output,
    add_files,
    add_options,
    protect_inputs,
    reading_of,
    with_flags,
)
from mipgui.preprocess.recipe import Recipe


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "An option that is not given is the Recommended preset's."
    add_csv_output(parser)
    add_options(parser, Recipe)
    add_files(parser)


def run(args: Namespace) -> int:
    from mipgui.data.load import load_cohort
    from mipgui.preprocess.preview import processed_table
    from mipgui.report.export import write_csv

    recipe = with_flags(Recipe(), args)
    protect_inputs(args.output, args.files)
    cohort = load_cohort(args.files, reading_of(args))
    table = processed_table(cohort, recipe, seed=0)
    write_csv(table, args.output, index=True)
    for note in cohort.notes:
        print(note, file=sys.stderr)
    print(f"Wrote {len(table):,} samples and {table.shape[1]:,} features to {args.output}.")
    return 0
