"""Telling a real latch from one that is always open.

Yosys makes a latch of any chain of ifs that has no last else, even if its ifs cover every case.
"""

from collections.abc import Callable

from gatebrain.circuits.formats.verilog.design import Bit, Cell

MOST_INPUTS = 16  # past this, the latch stays: it gives the same values as a wire would
_GATES: dict[str, Callable[[dict[str, int]], int]] = {
    "$_NOT_": lambda pins: ~pins["A"],
    "$_AND_": lambda pins: pins["A"] & pins["B"],
    "$_OR_": lambda pins: pins["A"] | pins["B"],
    "$_XOR_": lambda pins: pins["A"] ^ pins["B"],
    "$_XNOR_": lambda pins: ~pins["A"] ^ pins["B"],
    "$_MUX_": lambda pins: pins["A"] & ~pins["S"] | pins["B"] & pins["S"],
}


def is_always(level: str, enable: Bit, drivers: dict[Bit, Cell]) -> bool:
    """Whether `enable` is at `level`, P or N, in every row of its truth table."""
    order, inputs = _behind(enable, drivers)
    if len(inputs) > MOST_INPUTS:
        return False
    # A column of the table is one number, with a bit for each row. Each input doubles the rows.
    columns: dict[Bit, int] = {}
    rows = 1
    for bit in inputs:
        columns = {other: column | column << rows for other, column in columns.items()}
        columns[bit] = (2**rows - 1) << rows
        rows *= 2
    columns |= {"0": 0, "1": -1}
    for bit in order:
        pins = {pin: bits[0] for pin, bits in drivers[bit].connections.items() if pin != "Y"}
        if not columns.keys() >= set(pins.values()):  # these gates form a loop
            return False
        columns[bit] = _GATES[drivers[bit].type]({pin: columns[b] for pin, b in pins.items()})
    ones = (1 << rows) - 1
    return columns[enable] & ones == (ones if level == "P" else 0)


def _behind(enable: Bit, drivers: dict[Bit, Cell]) -> tuple[list[Bit], list[Bit]]:
    """The gates that make a net, each after those that feed it, and the nets that they start at."""
    order: list[Bit] = []
    inputs: list[Bit] = []
    seen: set[Bit] = {"0", "1"}
    stack = [(enable, False)]
    while stack and len(inputs) <= MOST_INPUTS:
        bit, is_fed = stack.pop()
        if is_fed:
            order.append(bit)
        elif bit not in seen:
            seen.add(bit)
            if bit in drivers and drivers[bit].type in _GATES:
                stack += [(bit, True), *((source, False) for source in drivers[bit].bits("input"))]
            else:
                inputs.append(bit)
    return order, inputs
