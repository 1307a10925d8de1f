"""What a run knew besides its weights, kept so that training in two goes equals training in one."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Progress(Struct, frozen=True):
    """The state of the supervisor: its windows of the error, and what it has done about them."""

    epochs: Count
    first_error: float
    lowest_error: float  # in this window
    previous_error: float
    record_error: float
    record_epoch: Count
    stalls: Count
    halvings: Count
    rate: Annotated[float, Meta(gt=0)] | None  # None if the recipe gave it
    rate_share: Annotated[float, Meta(ge=0, le=1)]  # below 1 during a gentle start
    guards_rows: bool


class Checkpoint(Struct, frozen=True):
    """The state of a run. It holds only for the weights, rows and settings that it was made on."""

    checksum: int  # of those
    optimizer: dict[str, Any]  # its attributes
    random: dict[str, Any]  # the state of the random generator
    progress: Progress
