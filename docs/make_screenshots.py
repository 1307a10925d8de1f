"""Run the real app in a pseudo-terminal, and paint and film what it shows into docs/images/.

Needs the `dev` extra and the DejaVu fonts:  python docs/make_screenshots.py
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from copy import copy
from itertools import pairwise
from pathlib import Path

import pexpect
import pyte
from PIL import Image, ImageDraw, ImageFont

import gatebrain

WIDE, HIGH = 12, 24  # a cell, in pixels
FONTS = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
BLOCKS = {"▀": (0, 4)} | {block: (7 - n, 8) for n, block in enumerate("▁▂▃▄▅▆▇█")}  # eighths
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]

# Each picture's terminal size, and the keys to press with the text to wait for after each.
PICTURES = {
    "train": (
        80,
        24,
        [("1", "Press space"), (" ", "Learned in"), ("n", "Untrained"), (" ", "Learned in")],
    ),
    "inspect": (120, 32, [("5", "Chosen"), (" ", "learned 24/24")]),
    "circuits": (
        80,
        24,
        [
            ("6", "full-adder"),
            (" ", "agrees with ideal gates here.  "),
            ("nFull\rWfull-adder\r", "design 0/8"),
            ("ax\r\r\r\rax\r1\rc\rs\raan\ra\rb\r\raan\r1\rc\r\r", "4 gates"),
            ("/A=1,Cin=1\r", "Cin [1]"),
            ("aor\r\r", "Or 5's b from"),
        ],
    ),
    "computer": (
        80,
        24,
        [
            ("6", "full-adder"),
            (" ", "agrees with ideal gates here.  "),
            ("c", "Which circuit"),
            ("computer\r", "clock 0"),
            ("k" * 34, "clock 34"),
        ],
    ),
}
# The README's animation: keys, the text that ends the scene, and how long to stay on it.
FILM = [
    ("1", "Press space", 0.8),
    (" ", "Learned in", 1.5),
    ("r", "Untrained", 0),
    ("5", "Chosen", 0.6),
    (" ", "learned 24/24", 1.5),
    ("r", "untrained", 0),
    ("6", "full-adder", None),  # these two are not filmed
    ("c", "Which circuit", None),
    ("computer\r", "clock 0", 0.3),
    ("p+", "clock 52", 0.8),
    (" ", "brain 24/24", 3),
]
FRAME = 0.1  # seconds


def colour(name, default):
    return (
        default
        if name == "default"
        else f"#{name}"
        if name[0] in "0123456789abcdef" and len(name) == 6
        else name
    )


def paint(buffer, columns, lines):
    """Braille and blocks are drawn as shapes, as terminals draw them, so that they tile."""
    image = Image.new("RGB", (columns * WIDE, lines * HIGH))
    draw = ImageDraw.Draw(image)
    cells = [(x * WIDE, y * HIGH, buffer[y][x]) for y in range(lines) for x in range(columns)]
    for x, y, cell in cells:
        draw.rectangle(
            (x, y, x + WIDE, y + HIGH), colour(cell.fg if cell.reverse else cell.bg, "black")
        )
    for x, y, cell in cells:
        ink = colour(cell.bg if cell.reverse else cell.fg, "white")
        if cell.data in BLOCKS:
            top, bottom = BLOCKS[cell.data]
            draw.rectangle((x, y + top * HIGH // 8, x + WIDE - 1, y + bottom * HIGH // 8 - 1), ink)
        elif "\u2800" <= cell.data <= "\u28ff":
            for bit, (across, down) in enumerate(BRAILLE_DOTS):
                if ord(cell.data) >> bit & 1:
                    left, top = x + 1 + across * WIDE // 2, y + 1 + down * HIGH // 4
                    draw.ellipse((left, top, left + 3, top + 3), ink)
        else:
            draw.text((x, y), cell.data, ink, FONTS[cell.bold])
    return image


@contextmanager
def running(columns, lines):
    """Gives the app's screen, and a way to press keys and then watch it for a while."""
    screen = pyte.Screen(columns, lines)
    stream = pyte.ByteStream(screen)

    def watch(keys, text=None, seconds=20, each_frame=list):
        app.send(keys)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            frame_end = time.monotonic() + FRAME
            with suppress(pexpect.TIMEOUT):
                while True:  # up to a pause, so that no frame is half drawn
                    stream.feed(
                        app.read_nonblocking(2**16, max(0.005, frame_end - time.monotonic()))
                    )
            each_frame()
            if text and text in "".join(screen.display):
                return
        assert text is None, f"never saw {text!r}"

    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"COLORTERM": "truecolor", "GATEBRAIN_DIR": folder}
        app = pexpect.spawn(
            sys.executable, ["-m", "gatebrain"], env=environment, dimensions=(lines, columns)
        )
        watch("", "Query gates")
        yield screen, watch
        app.terminate(force=True)


def photograph(columns, lines, steps):
    with running(columns, lines) as (screen, watch):
        for keys, text in steps:
            watch(keys, text)
        watch("", seconds=1.5)
    return paint(screen.buffer, columns, lines)


def film(path, columns=80, lines=24):
    """In real time. The frames are painted afterwards, so that the app is not kept waiting."""
    frames = []
    with running(columns, lines) as (screen, watch):

        def shoot():
            frames.append((time.monotonic(), {y: copy(screen.buffer[y]) for y in range(lines)}))

        for keys, text, stay in FILM:
            watch(keys, text, each_frame=shoot if stay else list)
            watch("", seconds=stay or 0, each_frame=shoot)
    times = [1000 * min(b - a, 3 * FRAME) for (a, _), (b, _) in pairwise(frames)]
    first, *rest = (paint(cells, columns, lines).quantize(128) for _, cells in frames[:-1])
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


if __name__ == "__main__":
    for name, recipe in PICTURES.items():
        path = Path(__file__).parent / "images" / f"{name}.png"
        photograph(*recipe).save(path, optimize=True)
        print(path)
    film(path.with_name("learning.gif"))
    xor = gatebrain.train("xor", hidden=2, activation="tanh", seed=1)
    gatebrain.plot(xor, "network").savefig(path.with_stem("network"), dpi=80)
