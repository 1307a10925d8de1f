"""circuit: running a .hack program on a student's own Computer."""

from pathlib import Path

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.hack import picture, state
from gatebrain.circuits.hack.program import read_program, require_rom
from gatebrain.circuits.hack.state import RAM_SETTING, set_ram, word_from
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.ports import parse_settings
from gatebrain.circuits.reports import (
    output_lines,
)
from gatebrain.circuits.waves.drawing import Waveform
from gatebrain.circuits.waves.signals import port_signals
from gatebrain.cli.circuit_running import Waves
from gatebrain.cli.common import (
    console,
    say,
    say_json,
)
from gatebrain.errors import counted
from gatebrain.ui.palette import TERMINAL

RAM_WORDS_SHOWN = 8


def with_program(
    circuit: Circuit, brain: Brain, mode: Mode, settings: tuple[str, ...], program: Path
) -> LiveCircuit:
    """Inputs that are not set, such as reset, are 0."""

    require_rom(circuit)
    text = " ".join(settings)
    bits = parse_settings([RAM_SETTING.sub("", text)], circuit.input_groups)
    live = LiveCircuit(circuit, brain, mode, bits)
    live.fill("ROM32K", read_program(program))
    set_ram(live, {int(at): word_from(word) for at, word in RAM_SETTING.findall(text)})
    return live


def show_computer(live: LiveCircuit, waves: Waves, as_json: bool) -> bool:

    readings = state.registers(live) + state.first_words(live, RAM_WORDS_SHOWN)
    wrong = picture.diagnosis(live)
    if as_json:
        say_json(
            {
                "clocks": live.clocks,
                "held": {reading.name: reading.value for reading in readings},
                "ideal_held": {reading.name: reading.ideal for reading in readings},
                "wrong_words": state.wrong_words(live),
                "outputs": live.outputs,
                "ideal": live.ideal_outputs,
                "fault": live.fault and live.fault._asdict(),
                "oscillates": live.oscillation is not None,
            }
        )
        return not wrong
    out = console()
    if waves.signals != port_signals(live.circuit):
        out.print(Waveform(live, waves.signals, out.width, live.clocks).picture(TERMINAL))
    say(f"{live.circuit.name}, after {counted(live.clocks, 'clock')}:")
    lines = picture.reading_lines(readings, TERMINAL) + output_lines(live, TERMINAL)
    out.print(*lines, sep="\n", soft_wrap=True)
    if black := int(state.pixels(live)[0].sum()):
        say(f"The screen has {counted(black, 'black pixel')}. The app draws it.")
    say(wrong or "The brain agrees with ideal gates on the registers, the RAM and the screen.")
    return not wrong
