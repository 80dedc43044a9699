"""Score new samples with a study's models or a model file, or test such a file against their labels."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mipgui.commands.arguments import (
    add_comparison,
    add_csv_output,
    add_files,
    comparison_named,
    protect_inputs,
    reading_of,
)
from mipgui.data.phrases import listed
from mipgui.errors import InputError
from mipgui.model_file import SUFFIX

if TYPE_CHECKING:
    from mipgui.analyses.model.model import Model
    from mipgui.study.inputs import Input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study", type=Path, metavar="STUDY", help=f"a .toml, a saved .mipgui or a {SUFFIX} file"
    )
    add_csv_output(parser)
    add_comparison(parser)
    parser.add_argument("--test", metavar="COLUMN", help=f"test a {SUFFIX} against this column of the sheet")
    parser.add_argument(
        "--group",
        nargs=2,
        action="append",
        default=[],
        metavar=("GROUP", "VALUE"),
        help="a value of that column that stands for one of the model's groups",
    )
    add_files(parser)


def run(args: Namespace) -> int:
    from mipgui.analyses.predict import predict
    from mipgui.model_file.archive import read_model
    from mipgui.report.export import write_csv
    from mipgui.report.prediction import prediction_section, prediction_table, refusals
    from mipgui.study.cohort_settings import CohortSettings
    from mipgui.study.inputs import NEW_SAMPLES, Input
    from mipgui.study.new_samples import scored
    from mipgui.study.opening import files_of, peek_study
    from mipgui.study.standings import lapses

    protect_inputs(args.output, [args.study, *args.files])
    new = Input(CohortSettings(NEW_SAMPLES, tuple(map(str, args.files)), reading_of(args)))
    tested = []
    if args.study.suffix.lower() == SUFFIX:
        if args.comparison:
            raise InputError("A model file holds one comparison's models. Leave out --comparison.")
        shared, new = read_model(args.study), new.loaded()
        prediction, has_lapsed = predict(shared.model, new.cohort), shared.card.lapses
        tested = _tested(shared.model, new, args) if args.test else []
    elif args.test:
        raise InputError(f"--test is for a {SUFFIX} file. To test a study's model, add a [[cohort]] to it.")
    else:
        study = peek_study(args.study).loaded()
        protect_inputs(args.output, files_of(study))
        comparison, new = comparison_named(study, args.comparison), new.loaded()
        scores = scored(replace(comparison, new=new)).scores
        assert scores is not None
        prediction, has_lapsed = scores.result, lapses(study, comparison)
    models = (prediction.headline, *prediction.further.values())
    if "unknown" in prediction.routes and not any(each.rule for each in models):
        raise InputError(f"{listed(path.name for path in args.files)}: {' '.join(refusals(prediction))}")
    write_csv(prediction_table(prediction), args.output)
    for note in new.cohort.notes:
        print(note, file=sys.stderr)
    print(*prediction_section(prediction, has_lapsed).summary, *tested, f"Wrote {args.output}.", sep="\n\n")
    return 0


def _tested(model: "Model", new: "Input", args: Namespace) -> list[str]:
    from mipgui.model_file.trial import choices_for, groups_of, likely_values, trial_section, try_model
    from mipgui.report.exhibits import VERDICT_TITLES

    meaning, variables = model.interpretation, new.cohort.variables
    if args.test not in variables:
        raise InputError(f"There is no column '{args.test}'. The files give: {listed(variables)}.")
    values: dict[str, list[str]] = {}
    for group, value in args.group:
        if group not in groups_of(meaning):
            raise InputError(f"The model has no group '{group}'. It has: {listed(groups_of(meaning))}.")
        values.setdefault(group, []).append(value)
    likely = {group: [value] for group, value in likely_values(meaning, variables[args.test]).items()}
    chosen = likely | values
    section = trial_section(try_model(model, new, choices_for(meaning, args.test, chosen)))
    taken = "".join(f" {listed(own)} is taken as {group}." for group, own in chosen.items() if own != [group])
    return [f"Against {args.test}: {VERDICT_TITLES[section.verdict].lower()}.{taken}", *section.summary]
