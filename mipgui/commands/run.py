"""Run a study, and write its report, figures and tables."""

import sys
from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

from mipgui.errors import InputError
from mipgui.jobs import Job, Progress, Workers, hold_to_one_thread
from mipgui.locations import EXAMPLE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study", nargs="?", type=Path, metavar="STUDY", help="a .toml or a saved .mipgui file"
    )
    parser.add_argument("--example", action="store_true", help="run the simulated example instead")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="where results go")
    parser.add_argument("--no-report", action="store_true", help="write results.json alone")
    parser.add_argument("--again", action="store_true", help="compute a saved study's results anew")
    parser.add_argument("--workers", type=int, metavar="N", help="processes to use; by default one a core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to send the work to")


def run(args: Namespace) -> int:
    if bool(args.study) == args.example:
        raise InputError("Name one study file, or use --example.")
    if args.workers is not None and args.workers < 1:
        raise InputError(f"--workers cannot be {args.workers}. It must be 1 or more.")
    hold_to_one_thread()
    with Workers(args.workers, args.scheduler) as workers:
        _run_study(args, workers)
    return 0


def _run_study(args: Namespace, workers: Workers) -> None:
    from mipgui.study.head_start import start_for_one_run

    path = args.study or EXAMPLE
    read = start_for_one_run(workers, path, draws=not args.no_report)

    from dataclasses import replace

    from tqdm import tqdm

    from mipgui.report import results
    from mipgui.report.folder import ResultsFolder
    from mipgui.report.questions import open_questions
    from mipgui.report.sections import study_answer
    from mipgui.study.new_samples import with_scores
    from mipgui.study.opening import files_of, load_study
    from mipgui.study.run import check_study, run_study

    announce = cache(lambda label: print(f"{label}…", file=sys.stderr))
    study = load_study(path, Job(workers, lambda progress: announce(progress.label)), read)
    for note in study.notes:
        print(note, file=sys.stderr)
    if args.again:
        anew = tuple(each.outdating(each.finished) for each in study.comparisons)
        study = replace(study, comparisons=anew)
    check_study(study)
    folder = ResultsFolder(args.output, [path, *files_of(study)])
    folder.require_usable(results.NUMBERS_ALONE if args.no_report else results.EVERYTHING)
    with tqdm(total=1.0, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}{postfix}") as bar:

        def show(progress: Progress) -> None:
            bar.n = progress.fraction
            bar.set_description_str(progress.label, refresh=False)
            bar.set_postfix_str(f"about {tqdm.format_interval(progress.seconds_left or 0)} left")

        if args.no_report:
            study = run_study(study, Job(workers, show))
            if moved := folder.write_numbers(results.numbers_bytes(study)):
                print(f"The earlier run's report and other files have been moved to {moved}.")
            print(*open_questions(study), f"The results are in {args.output / 'results.json'}.", sep="\n\n")
            return
        with folder.keeping() as keep:
            study = with_scores(run_study(study, Job(workers, show), keep))
        results.write_results(study, folder, Job(workers, show))
    print(
        *study_answer(study),
        *open_questions(study),
        f"The report is {args.output / 'report.html'}.",
        f"Pass on {args.output / results.FOR_SHARING}, which names no sample unless you had a figure "
        "label them; "
        f"the rest of {args.output} holds the samples' ids and data.",
        sep="\n\n",
    )
