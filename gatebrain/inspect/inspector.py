"""The state that Inspect's views share, and their edits to the brain."""

from asyncio import Lock, to_thread
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.inspect.network.settings import LIVE, Setup
from gatebrain.inspect.selection import Selection
from gatebrain.inspect.weights.weight import Weight
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, with_outgoing
from gatebrain.ui.background import note_key
from gatebrain.ui.flows import complain, tell
from gatebrain.ui.page import Page
from gatebrain.ui.work import LIGHT_COST, Work, scored

# The edited brain and, if that changes, the outgoing weights of each neuron that is switched off.
Edited = tuple[Brain, dict[tuple[int, int], Array] | None]


class Inspector:
    """The keeper of the user's selection, through which a view changes that or the brain."""

    def __init__(self, page: Page) -> None:
        self.page, self.session = page, page.session
        self._chosen = Selection.first(page.brain)
        self._editing = Lock()

    @property
    def selection(self) -> Selection:
        return self._chosen.for_brain(self.page.brain)

    def follow(self) -> None:
        """Keep the choices as they are in the brain that is now on show."""
        self._chosen = self.selection

    def choose(self, **changes: Any) -> None:
        self._chosen = self.selection._replace(**changes)
        self.page.redraw()

    def nudge(self, weight: Weight, by: float) -> None:
        network = self.page.brain.network
        amounts = np.zeros(network.parameters.size)
        amounts[weight.index(network)] = by
        self.move(amounts)

    def move(self, amounts: Array) -> None:
        """Add these amounts to the weights. Moves of the same weights are undone together."""
        if amounts.size == self.session.brain.network.parameters.size:
            self.edit(partial(_moved, amounts), what=(amounts != 0).tobytes())

    def switch(self, neuron: Neuron) -> None:
        hidden = self.page.brain.shape[1:-1]
        if neuron.layer < len(hidden) and neuron.unit < hidden[neuron.layer]:
            self.edit(partial(_switched, neuron))
        else:
            tell(self.page, "Choose a hidden neuron to switch off.")

    def edit(self, change: Callable[[Work], Edited], what: Hashable = None) -> None:
        """Pause training, and make the change after any that are still under way."""
        shape = self.page.brain.shape

        async def in_turn() -> None:
            async with self._editing:
                work = self.session.work
                if work.shown.shape == shape:
                    brain, switched_off = await to_thread(change, work)
                    await to_thread(scored, brain)
                    if self.session.work is work:
                        self.session.edit(brain, switched_off, what)

        self.session.set_training(False)
        self.page.run_worker(in_turn)  # type: ignore[arg-type]

    async def set_up(self, change: Callable[[Brain], Setup]) -> None:
        """Change some settings, and go on training if it was.

        Keys typed ahead wait for it, so each change builds on the one before.
        """
        async with self._editing:
            try:
                has_changed = await self._set_up(change)
            except GatebrainError as error:
                has_changed = False
                complain(self.page, str(error))
        if has_changed:
            note_key()  # so that the change is painted before training goes on
        else:
            self.page.redraw()

    async def _set_up(self, change: Callable[[Brain], Setup]) -> bool:
        session, work = self.session, self.session.work
        work.catch_up()
        brain = work.shown
        setup = change(brain)
        if setup == Setup.of(brain):
            return False
        is_small = brain.network.parameters.size * len(brain.table) < LIGHT_COST
        is_quick = is_small and work.is_light and not work.rewound
        new = _work_for(setup, work) if is_quick else await to_thread(_work_for, setup, work)
        if session.work is not work:
            return False
        if setup.table is brain.table and not new.brain.epochs:
            session.restart(new, trains_on=True)
        else:
            session.replace(new, trains_on=True)
        return True


def _work_for(setup: Setup, work: Work) -> Work:
    """The same run if only its rate or its penalty changes, and otherwise a new one."""
    brain = work.shown
    live = {name: getattr(setup.recipe, name) for name in LIVE}
    is_live = setup.table is brain.table and setup.recipe == brain.recipe.but(live)
    if is_live and (brain.epochs or work.edited):
        return work.retuned(setup.recipe)
    return Work.fresh(*setup)


def _moved(amounts: Array, work: Work) -> Edited:
    network = work.shown.network.copy()
    network.parameters[:] += amounts
    return work.shown.with_network(network), None


def _switched(neuron: Neuron, work: Work) -> Edited:
    """Off or, if it is off, on again with the outgoing weights that it had."""
    brain, off = work.shown, dict(work.switched_off)
    outgoing = off.pop(neuron, None)
    if outgoing is None:
        off[neuron] = brain.network.layers[neuron.layer + 1].weights[:, neuron.unit]
        outgoing = np.zeros_like(off[neuron])
    return with_outgoing(brain, neuron, outgoing), off
