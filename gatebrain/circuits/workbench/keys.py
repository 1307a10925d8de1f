"""The workbench's keys, and its help."""

from textual.binding import Binding, BindingType

from gatebrain.ui.keys import (
    EVERYWHERE,
    RESTART_KEY,
    REWIND_KEYS,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    hidden,
)

ABOUT = """Build circuits here, or run those that are built in. Every gate is the brain. A thick
wire carries a 1, a double one is a bus, and a dashed one differs from an ideal circuit's. ? is an
open pin, and ✗✗ the part whose gate erred. With a half-trained brain the sums come out wrong: press
space, and watch them come right.

The arrows choose an input, a part or an output. Enter flips an input, and wires anything else.
Press n for a new design, and a to add to it. Each question lists its answers: type the start of
one, or choose with the arrows, or click it, or click the picture. A part is called by its number,
so 3 is part 3's output, and 3.carry is one of several. A[0] is the lowest bit of the bus A, and
A[0..3] is four bits. Any design of yours is a part for the next. Press i to go inside one, and
change it there.

There are two questions. Is the design right? Press W to say what is wanted, and its rows are marked
as ideal gates would answer them. Is the brain right? That is its own score, beside the design's.

Press e for the design's text, which is nand2tetris HDL; changing either changes the other. Press c
to open another circuit: yours, a built-in one, the computer, or a Verilog, BLIF or .bench file.

Press T to train a new brain on this circuit's truth table. G goes the other way: in Tables, Train
or Inspect, it brings a table or a brain's answers here, as gates.

With flip-flops, k gives one clock and p keeps the clock running. The computer knows eight
instructions: set A 5, copy A B, add A B, sub A B, out A, jump 3, jz A 3 (jump if A is 0) and
halt.
A jump may go to a label, such as loop: at the start of a line.

Your own nand2tetris Computer runs a .hack program: press o to choose one, and p to run it. Enter
sends your keys to it, until Esc. A key stays down for 0.7 seconds, or for as long as it repeats."""

# While a question is asked, these are the only keys.
QUESTION_KEYS = [
    Binding("enter", "answer", "OK"),
    Binding("tab", "next_offer", "Choose", key_display="←→"),
    Binding("space", "type_space", show=False),  # it is typed, and does not train
    Binding("escape", "cancel", "Stop asking"),
]
BINDINGS: list[BindingType] = [
    *QUESTION_KEYS,
    Binding("escape", "leave_keyboard", "Leave the computer's keyboard"),
    *(key for key in EVERYWHERE if key.key == "escape"),
    Binding("enter", "flip", "Flip", tooltip="Flip the chosen input, or set a bus"),
    Binding("enter", "wire", "Wire", tooltip="Wire the chosen part or output"),
    Binding("o", "program", "Program", tooltip="Choose a .hack program for the ROM32K"),
    Binding("enter", "keyboard", "Keyboard", tooltip="Send your keys to the computer, until Esc"),
    Binding("a", "add", "Add", tooltip="Add an input, an output, a gate or a part"),
    Binding("d,delete", "remove", "Delete", key_display="d", tooltip="Remove what is chosen"),
    Binding("R,f2", "rename", "Rename", key_display="R", tooltip="A pin, its width, or a wire"),
    Binding("i", "go_in", "Inside", tooltip="Go into the chosen part, down to a single gate"),
    Binding("backspace", "go_out", "Out", key_display="⌫", tooltip="Come out of this part"),
    Binding("u", "undo", "Undo", tooltip="Take back the last change to a design"),
    Binding("U,ctrl+y", "redo", "Redo", key_display="U", tooltip="Take back an undo"),
    Binding("k", "clock", "Clock", tooltip="Give the flip-flops one clock"),
    Binding("p", "run", "Run", tooltip="Keep the clock running"),
    Binding("p", "stop", "Stop", tooltip="Pause the clock"),
    Binding("plus,equals_sign", "pace(1)", "Speed", key_display="+-", tooltip="Of the clock"),
    Binding("n", "new", "New", tooltip="Start a design of your own"),
    Binding("c", "choose", "Circuit", tooltip="Open one of yours, a built-in one, or a file"),
    Binding("W", "target", "Wanted", tooltip="Say what the design should do"),
    Binding("e", "edit", "Edit", tooltip="Show the circuit's text, or the computer's program"),
    Binding("w", "write", "Save", tooltip="Save your designs"),
    Binding("ctrl+s", "write", show=False),
    Binding("tab", "app.focus_next", show=False),
    *TRAIN_KEYS,
    *hidden(
        Binding("slash", "set_inputs", "Type", tooltip="Set inputs, as in A=13, B=9"),
        Binding("minus", "pace(-1)", "Slower clock"),
        Binding("K", "clear", "Clock 0", tooltip="Go back to before the first clock"),
        Binding("b", "watch", "Watch wire", tooltip="Show an inner wire in the waveform"),
        Binding("m", "mode", "Mode", tooltip="Digital or analog, and the noise"),
        Binding(
            "v", "verify", "Verify", tooltip="Test the design and the brain, and say who erred"
        ),
        Binding("M", "margins", "Margins", tooltip="How far each gate's inputs may stray"),
        Binding("T", "learn", "Learn it", tooltip="Train a new brain on this circuit's table"),
        Binding("f", "find", "Find net", tooltip="List the nets, and search them"),
        RESTART_KEY,
        STEP_KEY,
        *SPEED_KEYS,
        *REWIND_KEYS,
    ),
]
