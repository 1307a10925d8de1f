"""Networks from one recipe and several seeds, trained side by side until each is done.

A single run is a cohort of one, so a seed fares exactly the same alone as in a sweep.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.history import Ending, Event
from gatebrain.brains.plan import Plan
from gatebrain.brains.rescue import Rescuer
from gatebrain.brains.restart import GentleRestart
from gatebrain.brains.score import allowed_miss
from gatebrain.brains.syllabus import Syllabus
from gatebrain.nn import Array, training
from gatebrain.nn.examples import Reading
from gatebrain.nn.initializers import draw
from gatebrain.nn.network import Network
from gatebrain.recipe import Recipe

BLOWN_UP = 1e12  # for the error plus the squares of the weights
COMPACT_AT = 0.8  # dropping members costs about an epoch, so wait until a fifth are done


class Verdict(NamedTuple):
    member: int
    ending: Ending


class Cohort:
    def __init__(
        self,
        recipe: Recipe,
        plan: Plan,
        syllabus: Syllabus,
        seeds: Sequence[int],
        start: Network | None = None,
        stop_when_done: bool = True,
    ) -> None:
        self.recipe, self.plan, self.syllabus = recipe, plan, syllabus
        self.stop_when_done = stop_when_done
        self.gentle: GentleRestart | None = None
        self.seeds = np.array(seeds)
        self.retired = np.zeros(len(seeds), bool)
        self.any_retired = False
        self.rngs = [np.random.default_rng(seed) for seed in seeds]
        with np.errstate(all="ignore"):
            network = start or draw(plan.architecture, recipe.init, self.rngs)
            self.optimizer = plan.optimizer(recipe, network)
            self.epoch = 0
            self.events: list[tuple[int, Event]] = []  # the last epoch's, by member
            self._restart_loop()
            self.rescuer = Rescuer(recipe, plan, self.reading.error)
            self.verdicts = self._judge(network.parameters)

    @property
    def network(self) -> Network:
        return self.optimizer.network

    def _restart_loop(self) -> None:
        examples, batch_size = self.syllabus.examples, self.plan.batch_size
        self.loop = training.epochs(self.optimizer, examples, batch_size, self.rngs)
        self.reading: Reading = next(self.loop)

    @np.errstate(all="ignore")  # overflow is expected, and judged below
    def advance(self) -> None:
        """Train for one epoch. Afterwards, `verdicts` holds the members that are done."""
        self.events = []
        if self.rescuer.is_due(self.epoch):
            # A network that began the run learned needs no rescue, and a redraw could spoil it.
            spared = self.retired | (not self.stop_when_done)
            worst = np.where(spared, 0, self.reading.misses.max(axis=(1, 2)))
            self.events = self.rescuer.review(
                self.epoch, worst, self.optimizer, self.syllabus.examples, self.rngs
            )
            if self.events:
                self.gentle = None
                self._restart_loop()
        before = self.network.parameters.copy()
        if self.gentle:
            self._advance_gently(self.gentle, before)
        else:
            self.reading = next(self.loop)
        self.epoch += 1
        self.rescuer.watch(self.reading.error)
        self.verdicts = self._judge(before)

    def _advance_gently(self, gentle: GentleRestart, before: Array) -> None:
        full_rate = self.optimizer.rate
        self.optimizer.rate = full_rate * gentle.share
        self.reading = next(self.loop)
        self.optimizer.rate = full_rate
        if not gentle.accepts(self.reading.error.item(), self.reading.misses.max()):
            self.network.parameters[:] = before
            self._restart_loop()
        if gentle.is_over:
            self.gentle = None

    @np.errstate(all="ignore")
    def retire(self) -> bool:
        """Stop judging the members that are done. Returns whether any others are left."""
        self.retired[[verdict.member for verdict in self.verdicts]] = self.any_retired = True
        going = np.flatnonzero(~self.retired)
        if 0 < len(going) <= COMPACT_AT * len(self.retired):
            self.optimizer.keep(going)
            self.rescuer.keep(going)
            self.rngs = [self.rngs[member] for member in going.tolist()]
            self.seeds, self.retired = self.seeds[going], self.retired[going]
            self.any_retired = False
            self._restart_loop()
        return len(going) > 0

    def _judge(self, before: Array) -> list[Verdict]:
        parameters, tolerance = self.network.parameters, allowed_miss(self.recipe.tolerance)
        size = self.reading.error + np.vecdot(parameters, parameters)
        worst = np.maximum.reduce(self.reading.misses, axis=(1, 2))
        if self.any_retired:
            size[self.retired], worst[self.retired] = 0, np.inf
        last = self.epoch >= self.plan.epochs
        converged = self.rescuer.converged(self.epoch) if self.stop_when_done else None
        # The usual epoch, kept cheap. argmin and argmax find a NaN too, which then fails the test.
        all_going = worst.item(worst.argmin()) > tolerance and size.item(size.argmax()) < BLOWN_UP
        if all_going and not last and converged is None:
            return []

        sound = size < BLOWN_UP
        endings = {}
        for member in (~sound).nonzero()[0].tolist():
            endings[member], parameters[member] = Ending.DIVERGED, before[member]
        (close,) = (sound & (worst <= tolerance)).nonzero()
        if len(close) and (self.stop_when_done or last):
            # Queries are answered in float64, so that is where learning must hold.
            exact = self.syllabus.exact
            network = Network(self.network.architecture, parameters[close].astype(np.float64))
            misses = np.abs(network.outputs(exact.inputs) - exact.targets) * exact.taught
            learned = close[misses.max(axis=(1, 2)) <= tolerance]
            endings |= dict.fromkeys(learned.tolist(), Ending.LEARNED)
        for member in [] if converged is None else np.flatnonzero(converged).tolist():
            gained = self.reading.error[member] < self.rescuer.first_error[member]
            endings.setdefault(member, Ending.CONVERGED if gained else Ending.STUCK)
        if last:
            for member, stuck in enumerate(self.rescuer.stuck(self.epoch).tolist()):
                endings.setdefault(member, Ending.STUCK if stuck else Ending.STOPPED)
        return [Verdict(*item) for item in endings.items() if not self.retired[item[0]]]
