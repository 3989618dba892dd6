"""The command line: a thin shell on the Python interface."""

import functools
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from kldgui import __version__, api
from kldgui.api.arguments import check_outputs
from kldgui.engine.text.queries import how_it_is_read
from kldgui.errors import KldError
from kldgui.formats.columns import FIELDS, AmbiguousColumns
from kldgui.formats.writing import RECORD_ENDINGS, TABLE_ENDINGS, check_ending, write_table
from kldgui.pipeline.searching import DECISIONS
from kldgui.project.file.home import offer_nltk_folder
from kldgui.project.file.store import is_project
from kldgui.project.settings import OPTIONS, Settings
from kldgui.resources import resource
from kldgui.wording import counted

_PATH = click.Path(path_type=Path)


class _Commands(click.Group):
    """Anything that is not a command's name opens the window."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["window", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__)
def commands() -> None:
    """Cluster, categorise and extract keywords from short texts by Kullback-Leibler distance.

    `kldgui [FILE...]` opens the window, and `kldgui --example` opens it on the example. The
    commands do the same work from file to file.
    """
    offer_nltk_folder()


@commands.command(hidden=True)
@click.argument("files", nargs=-1, type=_PATH)
@click.option("--example", is_flag=True, help="Open the example's 120 abstracts.")
def window(files: Sequence[Path], example: bool) -> None:
    """Open the window."""
    try:
        from kldgui.gui.shell.app import run
    except ImportError as error:
        from kldgui.gui.shell.requirements import explain_failure

        raise click.ClickException(explain_failure(str(error))) from error
    sys.exit(run([resource("example.csv"), *files] if example else files))


def _setting_options(own: str) -> Iterator[click.Option]:
    """A setting whose name starts with `own` goes without that, in place of its namesake."""
    for name, option in OPTIONS.items():
        if own and own + name in OPTIONS:
            continue
        default = getattr(Settings, name)
        kind: Any = float if default is None else type(default)
        if option.choices:
            kind = click.Choice(list(option.choices), case_sensitive=False)
        shown = f" [default: {default}]" if default and name != "language" else ""
        yield click.Option(
            [f"--{name.removeprefix(own).replace('_', '-')}", name],
            type=kind,
            help=option.help + shown,
            metavar="NAME" if name == "language" else None,
        )


def _file_options(endings: Sequence[str]) -> list[click.Parameter]:
    return [
        click.Argument(["files"], nargs=-1, required=True, type=_PATH, metavar="FILE..."),
        click.Option(
            ["-o", "--output"],
            type=_PATH,
            help=f"A file ending in {', '.join(endings)}. By default, CSV on standard output.",
        ),
        click.Option(
            ["--column", "columns"],
            multiple=True,
            metavar="FIELD=NAME",
            help=f"The column that holds one of: {', '.join(FIELDS)}.",
        ),
        click.Option(["--ignore"], multiple=True, metavar="WORD", help="Leave out a word or a phrase."),
        click.Option(["--merge"], multiple=True, metavar="WORD=TERM", help="Count a word as another."),
        click.Option(["--vocabulary"], type=_PATH, help="A predetermined vocabulary, one word a line."),
        click.Option(
            ["--save-vocabulary", "vocabulary_output"], type=_PATH, help="Also write the kept terms."
        ),
    ]


def _command(
    endings: Sequence[str] = RECORD_ENDINGS, own: str = ""
) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command on files and settings. Its function gets the corpus and the output's path."""

    def declare(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(
            files: Sequence[Path],
            output: Path | None,
            columns: Sequence[str],
            vocabulary_output: Path | None,
            **given: Any,
        ) -> None:
            try:
                check_ending(output, endings)
                check_outputs(
                    [*files, given["vocabulary"], given.get("thesaurus")], output, vocabulary_output
                )
                settings, mapping = _settings(given), _pairs("--column", columns, FIELDS)
                with _progress() as progress:
                    with warnings.catch_warnings(action="ignore", category=api.ReadWarning):
                        corpus = api.read(*files, columns=mapping, progress=progress, **settings)
                    _report_problems(corpus)
                    function(corpus, output, **given)
                    if vocabulary_output:
                        corpus.write_vocabulary(vocabulary_output)
            except AmbiguousColumns as error:
                raise click.ClickException(
                    f"{error} Use --column title=NAME and --column abstract=NAME."
                ) from error
            except KldError as error:
                raise click.ClickException(str(error)) from error

        return commands.command(params=[*_file_options(endings), *_setting_options(own)])(run)

    return declare


def _settings(given: dict[str, Any]) -> dict[str, Any]:
    """Take the settings out of the options."""
    changes = {
        name: value
        for name in (*OPTIONS, "ignore", "vocabulary", "thesaurus")
        if (value := given.pop(name, None)) is not None
    }
    if any(changes.keys() >= {f"{of}top", f"{of}threshold"} for of in ("", "subject_")):
        raise click.UsageError("Give --top or --threshold, not both.")
    return changes | {"merge": _pairs("--merge", given.pop("merge"))}


def _pairs(option: str, values: Sequence[str], keys: Sequence[str] = ()) -> dict[str, str]:
    pairs = {}
    for value in values:
        key, equals, rest = value.partition("=")
        if not equals or (keys and key.lower() not in keys):
            raise click.UsageError(f"{option} takes {'|'.join(keys) or 'WORD'}=NAME, not “{value}”.")
        pairs[key.lower()] = rest
    return pairs


def _report_problems(corpus: api.Corpus) -> None:
    for source in corpus.sources:
        if source.problems or len(corpus.sources) > 1:
            _note(
                f"{source.name}: {counted(source.size, 'record')} read, "
                f"{len(source.problems):,} with a problem"
            )
        for line, reason in source.problems:
            _note(f"{source.name}, line {line}: {reason}")


def _note(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None] | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=1, bar_format="{desc:<28.28} {bar} {percentage:3.0f}%", leave=False, miniters=0) as bar:

        def report(label: str, done: float) -> None:
            bar.set_description_str(label, refresh=False)
            bar.update(min(done, 1) - bar.n)

        yield report


@_command()
def cluster(corpus: api.Corpus, output: Path | None) -> None:
    """Group the records: kld_cluster, kld_subtopic, and the name of each."""
    found, wanted = corpus.clusters(), corpus.settings["clusters"]
    # A record and its duplicates count once.
    if aside := int((found.labels[corpus.duplicates() < 0] < 0).sum()):
        _note(f"No cluster for {counted(aside, 'record')}: no shared words, or no kept topic that fits.")
    if wanted > len(found.sizes):
        _note(f"These records make only {counted(len(found.sizes), 'cluster')}, not {wanted:,}.")
    corpus.write(output, "clusters")


@_command()
def keywords(corpus: api.Corpus, output: Path | None) -> None:
    """Extract each record's keywords, best first: kld_keywords."""
    corpus.write(output, "keywords")


@_command(own="subject_")
@click.option("--thesaurus", type=_PATH, help="SKOS, MeSH XML, CSV or TSV, or one heading a line.")
def subjects(corpus: api.Corpus, output: Path | None) -> None:
    """Suggest each record's subjects, best first: kld_subjects.

    They come from a thesaurus's labels, from the other records that have subjects, or from both.
    """
    corpus.write(output, "subjects")
    if unknown := corpus.subjects.unknown():
        _note(f"The thesaurus lacks {len(unknown):,} of the records' subjects, such as “{unknown[0]}”.")


@_command()
def categorize(corpus: api.Corpus, output: Path | None) -> None:
    """Suggest categories: kld_suggested and kld_confidence.

    They are learnt from the records that have a category.
    """
    corpus.write(output, "suggestions")


@_command(TABLE_ENDINGS)
def distances(corpus: api.Corpus, output: Path | None) -> None:
    """Write the square matrix of distances, D(row‖column)."""
    corpus.write_distances(output)
    if aside := int((corpus.counts().sum(axis=1) == 0).sum()):
        _note(f"No distances for {counted(aside, 'record')} with no term of the vocabulary.")


@_command(TABLE_ENDINGS)
def compare(corpus: api.Corpus, output: Path | None) -> None:
    """Score every term score, share kept, measure and link against the categories: nmi and f_measure.

    Each row has its own settings, so only --language, --stemmer, --epsilon and --seed count.
    """
    found = corpus.compare()
    if found.sampled:
        _note(found.method)
    write_table(output, api.Trial._fields, found.trials)


@_command()
@click.option(
    "--search",
    metavar="QUERY",
    multiple=True,
    help='Only the records that match, such as: title:migrain* NOT "case report" year:2018-2021',
)
@click.option(
    "--decision",
    type=click.Choice(DECISIONS, case_sensitive=False),
    multiple=True,
    help="Only the records with this decision. Repeat it for several.",
)
@click.option("--without-duplicates", is_flag=True, help="Each work once.")
def convert(
    corpus: api.Corpus,
    output: Path | None,
    search: Sequence[str],
    decision: Sequence[str],
    without_duplicates: bool,
) -> None:
    """Merge and convert files, marking duplicates: kld_duplicate_of.

    A project comes out as the window exports it, with its clusters and keywords too.
    """
    for pair in corpus.agreement():
        _note(pair.summary)
    if conflicts := sum(
        decision.verdict == "conflict" and copy < 0
        for decision, copy in zip(corpus.decisions(), corpus.duplicates(), strict=True)
    ):
        _note(f"Conflicts, which only a person can settle: {conflicts:,}.")
    if copied := sum(decision.by == "copied" for decision in corpus.decisions()):
        _note(f"Records that need another look, since kld_decided_by is “copied”: {copied:,}.")
    whole = is_project(click.get_current_context().params["files"][0])
    if possible := sum(not pair.sure for pair in corpus.duplicate_pairs()):
        _note(
            f"Possible duplicates, counted as different works: {possible:,}. See kld_possible_duplicate_of."
        )
    chosen = None
    if len(search) > 1:
        raise click.UsageError("Give --search once, with AND or OR between the queries.")
    if search or decision or without_duplicates:
        chosen = corpus.find(*search, decision=decision or None, without_duplicates=without_duplicates)
        for told in filter(None, map(how_it_is_read, search)):
            _note(told)
        _note(f"Chose {len(chosen):,} of {counted(len(corpus), 'record')}.")
    corpus.write(output, None if whole else "duplicates", records=chosen)


@_command()
@click.option("--start", required=True, metavar="ID,ID", help="The records that are read first.")
def simulate(corpus: api.Corpus, output: Path | None, start: str) -> None:
    """Replay a finished review in Triage's order, with its advice to stop at --recall: kld_stop.

    Every record needs a verdict or a label: 1, yes or true if it was relevant, else 0, no or false.
    """
    corpus.stopping.write_replay(output, [name.strip() for name in start.split(",") if name.strip()])
