"""A brain as one Python file that needs nothing installed."""

from pprint import pformat
from string import Template

from gatebrain.brains.brain import Brain
from gatebrain.brains.features import SINE_FREQUENCY, Feature
from gatebrain.brains.layers import slopes_of
from gatebrain.errors import GatebrainError

_FILE = Template('''\
"""A $shape neural network, exported from gatebrain.

predict(row) takes a number or a word for each of INPUTS, and returns a number for each of
OUTPUTS. It also takes a list of rows. As a script, this file takes one row as its arguments.
"""

import math
import sys

INPUTS = $inputs
OUTPUTS = $outputs

# These inputs are words. Each is spread into a 0 or 1 for each word that it can be.
WORDS = $words

# An input x is fed to the network as x * SCALE + SHIFT.
SCALE = $scale
SHIFT = $shift

# An output y is answered as y * OUTPUT_SCALE + OUTPUT_SHIFT.
OUTPUT_SCALE = $output_scale
OUTPUT_SHIFT = $output_shift


$functions


# Each layer has one list of weights for each of its sums.
LAYERS = [
$layers
]


def spread(name, value):
    if name not in WORDS:
        return [float(value)]
    matches = [float(word.casefold() == str(value).strip().casefold()) for word in WORDS[name]]
    if not any(matches):
        raise ValueError(f"{name} must be one of {WORDS[name]}, not {value!r}")
    return matches


def predict(row):
    if len(row) and hasattr(row[0], "__len__") and not isinstance(row[0], str):
        return [predict(one_row) for one_row in row]
    if len(row) != len(INPUTS):
        raise ValueError(f"expected {len(INPUTS)} inputs, got {len(row)}")
    inputs = [x for name, value in zip(INPUTS, row) for x in spread(name, value)]
    values = [x * scale + shift for x, scale, shift in zip(inputs, SCALE, SHIFT)]$features
    for layer in LAYERS:
        sums = [
            math.fsum(w * x for w, x in zip(weights, values)) + bias
            for weights, bias in zip(layer["weights"], layer["biases"])
        ]
        values = layer["activation"](sums, layer)
    return [y * scale + shift for y, scale, shift in zip(values, OUTPUT_SCALE, OUTPUT_SHIFT)]


if __name__ == "__main__":
    if len(sys.argv) != 1 + len(INPUTS):
        sys.exit("Give these inputs: " + " ".join(INPUTS))
    for name, value in zip(OUTPUTS, predict(sys.argv[1:])):
        print(name, value)
''')


def _feature_line(feature: Feature) -> str:
    first, last = (f"values[{feature.columns[n]}]" for n in (0, -1))
    value = (
        f"math.sin({SINE_FREQUENCY} * {first})" if feature.form == "sine" else f"{first} * {last}"
    )
    return f"\n    values.append({value})  # a feature"


def to_python(brain: Brain) -> str:
    table, encoding, functions, layers = brain.table, brain.encoding, {}, []
    for layer in brain.network.layers:
        (weights, biases, activation), slopes = layer, slopes_of(layer)
        if not (activation.is_built_in and (body := activation.stated("python"))):
            raise GatebrainError(
                f"The activation {activation} cannot be exported: gatebrain can run it, but does "
                "not know how to write it as plain Python."
            )
        function = "absolute" if activation.name == "abs" else activation.name.replace("-", "_")
        functions[function] = f"def {function}(sums, layer):\n    return {body}"
        layers += ["    {", f'        "activation": {function},', '        "weights": [']
        layers += [f"            {row}," for row in weights.tolist()]
        layers += [
            "        ],",
            f'        "biases": {biases.ravel().tolist() or [0.0] * len(weights)},',
        ]
        if slopes.size:
            layers.append(f'        "slopes": {slopes.ravel().tolist()},')
        layers += ["    },"]
    return _FILE.substitute(
        shape=brain.shape_text,
        inputs=pformat([field.name for field in table.fields], compact=True),  # repr keeps it text
        words=pformat(dict(table.categories), compact=True, sort_dicts=False),
        output_scale=encoding.output_scale.ravel().tolist() or [1.0] * len(table.output_names),
        output_shift=encoding.output_shift.ravel().tolist() or [0.0] * len(table.output_names),
        outputs=pformat(list(brain.table.output_names), compact=True),
        scale=brain.encoding.scale.ravel().tolist(),
        shift=brain.encoding.shift.ravel().tolist(),
        features="".join(map(_feature_line, encoding.features)),
        functions="\n\n\n".join(functions.values()),
        layers="\n".join(layers),
    )
