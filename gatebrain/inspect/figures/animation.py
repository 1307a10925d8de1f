"""A run as a GIF: the surfaces change while a dot goes down the error curve."""

import base64
import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.inspect.figures.curves import error_curves
from gatebrain.inspect.figures.kinds import check_ending
from gatebrain.inspect.figures.subject import NO_EARLIER_WEIGHTS, Subject
from gatebrain.inspect.surfaces import figure as surfaces
from gatebrain.inspect.surfaces.figure_parts import Frame, marks_legend
from gatebrain.inspect.surfaces.map_figure import lay_out_maps, map_legend, paint_maps
from gatebrain.ui.answer_map import WRONG
from gatebrain.ui.slide import COLOURS, STYLE, Caption, drawn, split

MOST_FRAMES, DOTS_PER_INCH = 40, 96
RUN_TIME, FIRST_PAUSE, LAST_PAUSE = 6000, 800, 2500  # in milliseconds


class Animation(NamedTuple):
    """A GIF, which a notebook plays."""

    gif: bytes
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Animation({len(self.gif):,} bytes)"

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img alt="The network learning" src="data:image/gif;base64,{data}">'

    def as_bytes(self, ending: str) -> bytes:
        return self.gif

    def save(self, path: files.PathLike, overwrite: bool = False) -> Path:
        check_ending(target := files.destination(path, ".gif"), "training")
        return files.write(target, self.gif, overwrite)


def animate(subject: Subject) -> Animation:
    if not subject.brain.epochs:
        raise GatebrainError("This brain is untrained, so there is no training to animate.")
    film = _Film(subject)
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        first, *rest = film.pictures()
    times = [FIRST_PAUSE, *[min(500, RUN_TIME // len(rest))] * (len(rest) - 1), LAST_PAUSE]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return Animation(file.getvalue(), film.slide.notes)


class _Film:
    """The frames of an animation. The axes are drawn once, and each frame adds what moves."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.timeline = subject, subject.earlier_weights()
        self.frames: list[Frame] = []
        self.map_places: list[tuple[Frame, Frame]] = []
        self.slide = drawn(self._set_up, subject.subtitle)
        self.slide.set_dpi(DOTS_PER_INCH)

    def _set_up(self, ax: Axes) -> Caption:
        brain, self.surfaces, self.error = self.subject.brain, ax, ax
        key: list[Artist] = []
        left_out = f"The surfaces are left out: {NO_EARLIER_WEIGHTS}."
        if self.timeline.snapshots:
            is_wide = len(self.subject.planes) > 1 or self.subject.as_maps
            self.surfaces, self.error = split(ax, (3, 2) if is_wide else (1, 1))
            key, left_out = self._lay_out_answers(), surfaces.left_out(self.subject)
        curves = error_curves(self.error, brain)
        self.error.set_autoscale_on(False)
        self.error.set_title(" ")  # keeps room for the epoch
        return Caption("The network learning", key + curves, (), left_out)

    def _lay_out_answers(self) -> list[Artist]:
        """Returns their key."""
        brain, planes = self.subject.brain, self.subject.planes
        if not self.subject.as_maps:
            self.frames = surfaces.lay_out(self.surfaces, brain, planes)
            return marks_legend(brain, may_be_wrong=True)
        maps = surfaces.maps_of(brain, planes)
        self.map_places = lay_out_maps(self.surfaces, maps[0].layout, len(maps))
        return map_legend(dict.fromkeys([WRONG, *(sign for each in maps for sign in each.signs)]))

    def _paint_answers(self, brain: Brain) -> None:
        if self.subject.as_maps:
            paint_maps(self.surfaces, surfaces.maps_of(brain, self.subject.planes), self.map_places)
        else:
            surfaces.paint_planes(self.surfaces, brain, self.subject.planes, self.frames)

    def _epochs(self) -> list[int]:
        """Closer together at first, where most changes."""
        last = self.subject.brain.epochs
        wanted = np.linspace(0, 1, MOST_FRAMES) ** 1.7 * last
        if last < MOST_FRAMES:
            wanted = np.arange(float(last))
        return sorted({*wanted.round().astype(int).tolist(), last})

    def pictures(self) -> Iterator[Image.Image]:
        canvas: Any = FigureCanvasAgg(self.slide)
        canvas.draw()
        background = canvas.copy_from_bbox(self.slide.bbox)
        fixed = {*self.surfaces.get_children(), *self.error.get_children()}
        for epoch in self._epochs():
            self._draw_epoch(epoch)
            canvas.restore_region(background)
            moving = {*self.surfaces.get_children(), *self.error.get_children()} - fixed
            for artist in sorted(moving, key=Artist.get_zorder):
                self.slide.draw_artist(artist)
                artist.remove()
            picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            yield picture.quantize(method=Image.Quantize.FASTOCTREE)

    def _draw_epoch(self, epoch: int) -> None:
        brain, score = self.subject.brain, ""
        if self.timeline.snapshots:
            if epoch < brain.epochs:
                brain = self.timeline.brain_at(epoch, brain)
            epoch, score = brain.epochs, f": {brain.score.in_words}"
            self._paint_answers(brain)
        for (epochs, errors), colour in zip(self.subject.brain.curves.values(), COLOURS):
            self.error.plot(epoch, np.interp(epoch, epochs, errors), "o", color=colour, ms=12)
        place: Any = {"ha": "center", "transform": self.error.transAxes}
        self.error.text(0.5, 1.03, f"epoch {epoch:,}{score}", weight="bold", **place)
