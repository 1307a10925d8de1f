"""plot and homework: things to take to a class."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gatebrain import files
from gatebrain.cli.common import force_option, get_brain, given, new_brain_options, note, say
from gatebrain.errors import GatebrainError, counted, quoted, shortened
from gatebrain.inspect import figures
from gatebrain.inspect.figures import kinds

if TYPE_CHECKING:
    from gatebrain.inspect.figures.animation import Animation
    from gatebrain.ui.slide import Slide


def figure_path(typed: str, kind: str, force: bool) -> Path:
    """Where a figure will go. Whatever would stop it is found before any training."""
    kinds.require_matplotlib()
    path = files.destination(typed, *kinds.endings_of(kind))
    kinds.check_ending(path, kind)
    files.check_writable(path, force)
    return path


def write_figure(figure: "Slide | Animation", path: Path, force: bool) -> Path:
    written = files.write(path, figure.as_bytes(path.suffix), force)
    for text in figure.notes:
        note(text)
    return written


@click.command(epilog="\b\n" + "\n".join(f"{k:14}{about}" for k, about in kinds.KINDS.items()))
@click.argument("kind")
@click.option(
    "-o", "file", metavar="FILE", required=True, help=".png, .svg or .pdf; .gif for training."
)
@click.option(
    "--brain",
    "brains",
    metavar="B",
    multiple=True,
    help="A saved brain's name, or a path; twice for two side by side. Otherwise one is trained.",
)
@new_brain_options
@click.option("--gate", metavar="NAME", help="Draw only this one of the six gates.")
@click.option("--axes", metavar="A,B", help="The two inputs to draw over.")
@click.option("--row", metavar="BITS", help="A row of a truth table, which sets the other inputs.")
@click.option("--output", metavar="NAME", help="Draw only this output.")
@force_option
def plot(kind: str, file: str, brains: tuple[str, ...], force: bool, **options: Any) -> None:
    """Write a figure of a brain, as in `plot surface -o gates.png`."""
    kind = kinds.kind_named(kind)
    path = figure_path(file, kind, force)
    choices = {name: options.pop(name) for name in ("gate", "axes", "row", "output")}
    if len(brains) > 1:
        kinds.check_pair(kind, len(brains))
    if len(set(brains)) < len(brains):
        raise GatebrainError(f"--brain {quoted(brains[0])} is given twice. Name two brains.")
    what = {name: get_brain(name, **options) for name in brains} or get_brain(None, **options)
    figure = figures.plot(what, kind, **given(choices))
    say(f"Wrote {write_figure(figure, path, force)}")


@click.command()
@click.option("-o", "folder", metavar="FOLDER", required=True, help="Where to put the files.")
@click.option("--students", metavar="N", type=int, help="Make so many numbered sheets.")
@click.option("--roster", metavar="F.csv", help="Make a sheet for each name in this file.")
@click.option(
    "--seed", metavar="N", type=int, help="Make the same sheets again. By default, a new secret."
)
@force_option
def homework(
    folder: str, students: int | None, roster: str | None, seed: int | None, force: bool
) -> None:
    """Write a class's worksheets and keys: one step of learning, to be worked by hand."""
    from gatebrain.course.homework.problems import class_set, new_seed, student_names
    from gatebrain.course.homework.sheets import class_files, files_written_in

    seed = new_seed() if seed is None else seed
    sheets = class_set(student_names(students, roster), seed)
    where = files.expand(folder)
    earlier = files_written_in(where) if force else {}
    contents = class_files(sheets, seed)
    files.write_folder(where, contents, force)
    _clear_out(where, earlier, contents)
    say(
        f"Wrote {counted(len(sheets), 'sheet')} in {where.resolve() / 'sheets'}",
        f"and their keys in {where.resolve() / 'keys'}",
        f"To make the same ones again, add --seed {seed}. Keep that to yourself.",
    )


def _clear_out(folder: Path, earlier: dict[str, str], new: dict[str, str]) -> None:
    """Delete the old sheets and keys that are still just as they were written. Name the rest."""
    for name in earlier.keys() - new.keys():
        path, written = folder / name, earlier[name].encode()
        with files.reporting("delete", path):
            if (
                path.is_file()
                and path.stat().st_size == len(written)
                and path.read_bytes() == written
            ):
                path.unlink()
    ours = {name.casefold() for name in new}
    found = (
        f"{part}/{path.name}"
        for part in ("sheets", "keys")
        for path in (folder / part).glob("[!.]*")
    )
    if others := sorted(name for name in found if name.casefold() not in ours):
        note(f"Not of this set, and left as they are: {shortened(', '.join(others), 300)}")
