"""What Logisim-evolution's two table imports accept, and its text form."""

import re
from collections.abc import Sequence

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.tables.table import Array, Table, bit_text, to_bits, to_numbers

MAX_INPUTS = 20
UNLISTED = "# unlisted"  # ends the lines that only Logisim needs, which we skip on reading

# The reserved words of VHDL-93 and Verilog-2001, which its CSV import refuses as names.
_RESERVED = frozenset(
    """
    abs access after alias all always and architecture array assert assign attribute automatic
    begin block body buf buffer bufif0 bufif1 bus case casex casez cell cmos component config
    configuration constant deassign default defparam design disable disconnect downto edge else
    elsif end endcase endconfig endfunction endgenerate endmodule endprimitive endspecify endtable
    endtask entity event exit file for force forever fork function generate generic genvar group
    guarded highz0 highz1 if ifnone impure in incdir include inertial initial inout input instance
    integer is join label large liblist library linkage literal localparam loop macromodule map
    medium mod module nand negedge new next nmos nor noshowcancelled not notif0 notif1 null of on
    open or others out output package parameter pmos port posedge postponed primitive procedure
    process pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure range rcmos
    real realtime record reg register reject release rem repeat report return rnmos rol ror rpmos
    rtran rtranif0 rtranif1 scalared select severity shared showcancelled signal signed sla sll
    small specify specparam sra srl strong0 strong1 subtype supply0 supply1 table task then time to
    tran tranif0 tranif1 transport tri tri0 tri1 triand trior trireg type unaffected units unsigned
    until use variable vectored wait wand weak0 weak1 when while wire with wor xnor xor
    """.split()  # noqa: SIM905
)
_IDENTIFIER = re.compile("[A-Za-z][A-Za-z0-9_]*")


def fits(table: Table) -> bool:
    return table.is_logic and not table.classes and len(table.input_names) <= MAX_INPUTS


def csv_names(table: Table) -> list[str] | None:
    """The columns as its CSV import wants them, or None if that would mean respelling a name."""
    names, taken = [], set[str]()
    vectors = _vectors(table.input_names) + _vectors(table.output_names)
    if not all(_IDENTIFIER.fullmatch(name) for name, _ in vectors):
        return None
    others = {name.lower() for name, _ in vectors}
    for name, width in vectors:
        title = stem = re.sub("_+", "_", name).rstrip("_")
        number = 0
        while title.lower() in _RESERVED | taken or (title != name and title.lower() in others):
            number += 1
            title = f"{stem}_{number}"
        taken.add(title.lower())
        names += [title] if width == 1 else [f"{title}:{bit}" for bit in reversed(range(width))]
    return names


def csv_notes(table: Table) -> list[str]:
    """What someone who takes our CSV to Logisim should know."""
    if not fits(table):
        return []
    if (names := csv_names(table)) is None:
        return ["Logisim would refuse these column names. For Logisim, write its text form."]
    own = table.input_names + table.output_names
    renamed = [f"{old} is {new}" for old, new in zip(own, names) if old != new and ":" not in new]
    notes = [f"So that Logisim can import it, {', '.join(renamed)}."] if renamed else []
    if len(table) < 2 ** len(table.input_names):
        notes.append("Logisim will ask about the rows that are not listed. Its text form has them.")
    return notes


def to_text(table: Table) -> str:
    if len(table.input_names) > MAX_INPUTS:
        raise GatebrainError(f"Logisim takes at most {MAX_INPUTS} inputs. Use csv or pla.")
    missing = _missing_rows(table.inputs)
    inputs = np.vstack([table.inputs, missing])
    targets = np.pad(table.targets, ((0, len(missing)), (0, 0)), constant_values=np.nan)
    taken: set[str] = set()
    left = _text_columns(table.input_names, inputs, taken)
    right = _text_columns(table.output_names, targets, taken)
    header, *lines = (f"{one} | {other}".rstrip() for one, other in zip(left, right))
    lines[len(table) :] = [f"{line}  {UNLISTED}" for line in lines[len(table) :]]
    return "\n".join([header, "~" * len(header), *lines, ""])


def without_unlisted(text: str) -> str:
    """`text` with the lines that `to_text` added left blank, unless someone has filled them in."""
    if UNLISTED not in text:
        return text
    return re.sub(rf"(?m)^[-01 ]+\|[- ]+{UNLISTED}$", "", text)


def _missing_rows(inputs: Array) -> Array:
    """Lines that cover just the rows that are not listed, with NaN for "either bit"."""
    width = inputs.shape[1]
    beginnings, lines = np.unique(to_numbers(inputs)), []
    for dashes in range(width):
        # Where listed rows begin 1010, and none begins 1011, all of 1011--- is missing.
        absent = np.setdiff1d(beginnings ^ np.uint64(1), beginnings)
        bits = to_bits(absent, width - dashes).astype(np.float32)
        lines.append(np.pad(bits, ((0, 0), (0, dashes)), constant_values=np.nan))
        beginnings = np.unique(beginnings >> np.uint64(1))
    return np.vstack(lines)


def _text_columns(names: Sequence[str], values: Array, taken: set[str]) -> list[str]:
    """One side of the table: its header, then its rows."""
    start, columns = 0, []
    for name, width in _vectors(names):
        title = re.sub("^(?![A-Za-z])", "v", re.sub(r"\W", "_", name, flags=re.A))
        while title in taken:
            title += "_"
        taken.add(title)
        title += f"[{width - 1}..0]" if width > 1 else ""
        cells = bit_text(values[:, start : start + width])
        columns.append([title.ljust(width), *(cell.ljust(len(title)) for cell in cells)])
        start += width
    return [" ".join(row) for row in zip(*columns)]


def _vectors(names: Sequence[str]) -> list[tuple[str, int]]:
    """Names and widths, with runs such as D[2], D[1], D[0] gathered into one vector."""
    vectors: list[tuple[str, int]] = []
    position = 0
    while position < len(names):
        vectors.append((names[position], 1))
        if top := re.fullmatch(r"(.+)\[([1-9][0-9]{0,2})\]", names[position]):
            run = [f"{top[1]}[{index}]" for index in range(int(top[2]), -1, -1)]
            if list(names[position : position + len(run)]) == run:
                vectors[-1] = top[1], len(run)
        position += vectors[-1][1]
    return vectors
