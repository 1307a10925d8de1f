"""A checkpoint as a brain file holds it."""

from math import isfinite
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, structs

from gatebrain.brains.brain import Brain
from gatebrain.brains.checkpoint import Checkpoint, Count, Progress
from gatebrain.nn import Optimizer
from gatebrain.parts import part_for

FLOATS = np.dtype("<f4")

_Hex = Annotated[str, Meta(pattern="^[0-9a-f]{1,32}$")]


class StoredCheckpoint(Struct):
    """A checkpoint in JSON. Arrays are base64 and 128-bit numbers hex, so that both stay exact."""

    checksum: Count
    optimizer: dict[str, Count | Annotated[float, Meta(ge=0, le=1e12)] | bytes]
    random: tuple[_Hex, _Hex, bool, Annotated[int, Meta(ge=0, lt=2**32)]]
    progress: Progress


def stored(brain: Brain) -> StoredCheckpoint | None:
    """What a user's own optimiser remembers may be anything at all, so it is not kept."""
    checkpoint, optimizer = brain.checkpoint, part_for(Optimizer, brain.recipe.optimizer)
    if checkpoint is None or not optimizer.is_built_in:
        return None
    memory = {k: v for k, v in checkpoint.optimizer.items() if k in optimizer.state_names}
    figures = [figure or 0 for figure in structs.astuple(checkpoint.progress)]
    if not all(map(isfinite, figures)):
        return None
    for name, value in memory.items():
        if isinstance(value, np.ndarray):
            memory[name] = value.astype(FLOATS).tobytes()
    random = checkpoint.random
    state, increment = (f"{random['state'][key]:x}" for key in ("state", "inc"))
    generator = (state, increment, bool(random["has_uint32"]), random["uinteger"])
    return StoredCheckpoint(checkpoint.checksum, memory, generator, checkpoint.progress)


def restored(file: StoredCheckpoint, parameter_count: int) -> Checkpoint | None:
    """None if the layers have been given another size by hand."""
    memory: dict[str, object] = dict(file.optimizer)
    for name, value in file.optimizer.items():
        if isinstance(value, bytes):
            if len(value) != parameter_count * FLOATS.itemsize:
                return None
            memory[name] = np.frombuffer(value, FLOATS).astype(np.float32)
    state, increment, has_spare, spare = file.random
    random = {
        "bit_generator": "PCG64",
        "state": {"state": int(state, 16), "inc": int(increment, 16)},
        "has_uint32": int(has_spare),
        "uinteger": spare,
    }
    return Checkpoint(file.checksum, memory, random, file.progress)
