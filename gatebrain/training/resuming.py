"""Putting a run's state into a checkpoint, and taking it up again."""

from copy import deepcopy
from zlib import crc32

import numpy as np

from gatebrain.brains.checkpoint import Checkpoint, Progress
from gatebrain.training.restart import GentleStart
from gatebrain.training.supervisor import Supervisor
from gatebrain.training.trainer import Trainer


def checksum_of_task(trainer: Trainer) -> int:
    """Of all but the weights that the gradient depends on, and of what remembers it."""
    recipe = trainer.recipe
    settings = f"{recipe.optimizer} {recipe.loss} {recipe.penalty} {recipe.batch_size}"
    checksum = crc32(settings.encode())
    for array in trainer.split.taught:
        checksum = crc32(array, checksum)
    return checksum


def checkpoint_of(supervisor: Supervisor, gentle: GentleStart, task: int) -> Checkpoint:
    trainer, windows, rescuer = supervisor.trainer, supervisor.windows, supervisor.rescuer
    progress = Progress(
        supervisor.epoch,
        windows.first.item(),
        windows.lowest.item(),
        windows.previous.item(),
        windows.record.item(),
        windows.record_epoch.item(),
        rescuer.stalls.item(),
        rescuer.halvings.item(),
        None if trainer.recipe.given.learning_rate else trainer.rates.item(),
        gentle.share,
        gentle.guards_rows,
    )
    memory = {name: deepcopy(value) for name, value in vars(trainer.optimizer).items()}
    random = dict(trainer.rngs[0].bit_generator.state)
    return Checkpoint(crc32(trainer.network.parameters, task), memory, random, progress)


def fits(checkpoint: Checkpoint, trainer: Trainer, task: int) -> bool:
    return checkpoint.checksum == crc32(trainer.network.parameters, task)


def restore(checkpoint: Checkpoint, supervisor: Supervisor, gentle: GentleStart) -> None:
    trainer, windows, progress = supervisor.trainer, supervisor.windows, checkpoint.progress
    memory = deepcopy(checkpoint.optimizer)
    if trainer.optimizer.is_built_in:  # the rest are settings, which the new recipe decides
        memory = {name: memory[name] for name in trainer.optimizer.state_names if name in memory}
    vars(trainer.optimizer).update(memory)

    supervisor.earlier_epochs = progress.epochs
    windows.first = np.full_like(windows.first, progress.first_error)
    windows.lowest = np.full_like(windows.first, progress.lowest_error)
    windows.previous = np.full_like(windows.first, progress.previous_error)
    windows.record = np.full_like(windows.first, progress.record_error)
    windows.record_epoch[:] = progress.record_epoch
    supervisor.rescuer.stalls[:] = progress.stalls
    if not trainer.recipe.given.learning_rate:
        gentle.share, gentle.guards_rows = progress.rate_share, progress.guards_rows
        if progress.rate:
            trainer.rates[:], supervisor.rescuer.halvings[:] = progress.rate, progress.halvings
