"""A brain as one Python file that needs nothing installed."""

from pprint import pformat
from string import Template

from gatebrain.brains.brain import Brain
from gatebrain.nn.activations import LEAK

# The body of a function from a layer's sums to its values.
_ACTIVATIONS = {
    "relu": "return [max(z, 0.0) for z in sums]",
    "leaky-relu": f"return [z if z > 0 else {LEAK} * z for z in sums]",
    "prelu": "return [z if z > 0 else slope * z for z, slope in zip(sums, layer['slopes'])]",
    "abs": "return [abs(z) for z in sums]",
    "maxout": "return [max(pair) for pair in zip(sums[0::2], sums[1::2])]",
    "sigmoid": "return [0.5 + 0.5 * math.tanh(z / 2) for z in sums]  # 1 / (1 + e^-z)",
    "tanh": "return [math.tanh(z) for z in sums]",
    "linear": "return sums",
    "softmax": "powers = [math.exp(z - max(sums)) for z in sums]\n"
    "    return [power / sum(powers) for power in powers]",
}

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
    for activation, weights, biases, slopes in brain.network.layers:
        function = "absolute" if activation.name == "abs" else activation.name.replace("-", "_")
        functions[function] = f"def {function}(sums, layer):\n    {_ACTIVATIONS[activation.name]}"
        layers += ["    {", f'        "activation": {function},', '        "weights": [']
        layers += [f"            {row}," for row in weights.tolist()]
        layers += [
            "        ],",
            f'        "biases": {biases.ravel().tolist() or [0.0] * len(weights)},',
        ]
        layers += [f'        "slopes": {slopes.ravel().tolist()},'] if slopes.size else []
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
