"""Run the real app in a pseudo-terminal, and paint what it shows into docs/images/.

Needs the `dev` extra and the DejaVu fonts:  python docs/make_screenshots.py
"""

import os
import sys
import tempfile
import time
from contextlib import suppress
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
            (" ", "learned 24/24"),
            ("\r", "A = 1"),
            ("\x1b[A" + "\x1b[B" * 2 + "\r", "Cin = 1"),
        ],
    ),
    "computer": (
        80,
        24,
        [
            ("6", "full-adder"),
            (" ", "learned 24/24"),
            ("c", "Which circuit"),
            ("computer\r", "clock 0"),
            ("k" * 34, "clock 34"),
        ],
    ),
}


def colour(name, default):
    return (
        default
        if name == "default"
        else f"#{name}"
        if name[0] in "0123456789abcdef" and len(name) == 6
        else name
    )


def paint(screen):
    """Braille and blocks are drawn as shapes, as terminals draw them, so that they tile."""
    image = Image.new("RGB", (screen.columns * WIDE, screen.lines * HIGH))
    draw = ImageDraw.Draw(image)
    cells = [
        (x * WIDE, y * HIGH, screen.buffer[y][x])
        for y in range(screen.lines)
        for x in range(screen.columns)
    ]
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


def photograph(columns, lines, steps):
    screen = pyte.Screen(columns, lines)
    stream = pyte.ByteStream(screen)

    def watch(seconds, text=None):
        deadline = time.monotonic() + seconds
        while not (text and text in "".join(screen.display)):
            if time.monotonic() > deadline:
                assert text is None, f"never saw {text!r}"
                return
            with suppress(pexpect.TIMEOUT):
                stream.feed(app.read_nonblocking(2**16, 0.05))

    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"COLORTERM": "truecolor", "GATEBRAIN_DIR": folder}
        app = pexpect.spawn(
            sys.executable, ["-m", "gatebrain"], env=environment, dimensions=(lines, columns)
        )
        for keys, text in [("", "Query gates"), *steps]:
            app.send(keys)
            watch(20, text)
        watch(1.5)
        app.terminate(force=True)
    return paint(screen)


if __name__ == "__main__":
    for name, recipe in PICTURES.items():
        path = Path(__file__).parent / "images" / f"{name}.png"
        photograph(*recipe).save(path, optimize=True)
        print(path)
    xor = gatebrain.train("xor", hidden=2, activation="tanh", seed=1)
    gatebrain.plot(xor, "network").savefig(path.with_stem("network"), dpi=80)
