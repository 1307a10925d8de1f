"""A brain as one Python file that needs nothing installed."""

from pprint import pformat
from string import Template

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import slopes_of
from gatebrain.errors import GatebrainError

_FILE = Template('''\
"""A $shape neural network, exported from gatebrain.

predict(row) takes one number for each of INPUTS and returns one for each of OUTPUTS. It also
takes a list of rows. As a script, this file takes one row as its arguments.
"""

import math
import sys

INPUTS = $inputs
OUTPUTS = $outputs

# An input x is fed to the network as x * SCALE + SHIFT.
SCALE = $scale
SHIFT = $shift


$functions


# Each layer has one list of weights for each of its sums.
LAYERS = [
$layers
]


def predict(row):
    if len(row) and hasattr(row[0], "__len__"):
        return [predict(one_row) for one_row in row]
    if len(row) != len(INPUTS):
        raise ValueError(f"expected {len(INPUTS)} inputs, got {len(row)}")
    values = [float(x) * scale + shift for x, scale, shift in zip(row, SCALE, SHIFT)]
    for layer in LAYERS:
        sums = [
            math.fsum(w * x for w, x in zip(weights, values)) + bias
            for weights, bias in zip(layer["weights"], layer["biases"])
        ]
        values = layer["activation"](sums, layer)
    return values


if __name__ == "__main__":
    if len(sys.argv) != 1 + len(INPUTS):
        sys.exit("Give these inputs: " + " ".join(INPUTS))
    for name, value in zip(OUTPUTS, predict([float(word) for word in sys.argv[1:]])):
        print(name, value)
''')


def to_python(brain: Brain) -> str:
    functions, layers = {}, []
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
        inputs=pformat(list(brain.table.input_names), compact=True),  # repr keeps names as text
        outputs=pformat(list(brain.table.output_names), compact=True),
        scale=brain.encoding.scale.ravel().tolist(),
        shift=brain.encoding.shift.ravel().tolist(),
        functions="\n\n\n".join(functions.values()),
        layers="\n".join(layers),
    )
