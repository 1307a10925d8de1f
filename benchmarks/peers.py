"""The same jobs done with scikit-learn, PyTorch and JAX, each as well as we know how."""

import warnings

import jax
import jax.numpy as jnp
import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gatebrain.brains.layers import fed_through
from gatebrain.nn import Adam

torch.set_num_threads(1)
warnings.simplefilter("ignore")

RATE = 0.2  # the peers' Adam gets gatebrain's tuned rate and betas
BETAS = (Adam.beta1, Adam.beta2)
MOST_EPOCHS = 200  # gives up on a stalled seed early, which flatters the peers' times

SKLEARN_SCRIPT = """
import numpy as np
from sklearn.neural_network import MLPClassifier
x = np.array([[int(bit) * 2 - 1 for bit in f"{n:05b}"] for n in range(24)], float)
y = [int(bit) for bit in "011110000001111001101001"]
model = MLPClassifier((10,), "tanh", solver="lbfgs", alpha=0, tol=3e-3, random_state=0).fit(x, y)
print(model.score(x, y))
"""


def sklearn_fit(table, hidden, activation, tolerance, seed):
    """L-BFGS on ±1 inputs. It has no don't-cares: they are given as 0, and not tested."""
    x, targets = table.inputs.astype(float) * 2 - 1, np.nan_to_num(table.targets).astype(int)
    model = MLPClassifier(
        (hidden,),
        activation,
        solver="lbfgs",
        alpha=0,
        tol=tolerance,
        max_iter=2000,
        random_state=seed,
    )
    model.fit(x, targets[:, 0] if targets.shape[1] == 1 else targets)
    outputs = model.predict_proba(x)[:, -targets.shape[1] :]
    return np.nanmax(np.abs(outputs - table.targets)) <= 0.1


def sklearn_points(table, seed):
    """L-BFGS on scaled inputs, with iterations enough to end by its own tolerance."""
    network = MLPClassifier((32, 32), solver="lbfgs", max_iter=2000, random_state=seed)
    return make_pipeline(StandardScaler(), network).fit(table.inputs, table.targets[:, 0])


def torch_fit(table, seed):
    x, y = torch.tensor(table.inputs * 2 - 1), torch.tensor(table.targets)
    torch.manual_seed(seed)
    model = torch.nn.Sequential(torch.nn.Linear(5, 10), torch.nn.ReLU(), torch.nn.Linear(10, 1))
    optimizer = torch.optim.Adam(model.parameters(), RATE, BETAS, fused=True)
    for _ in range(MOST_EPOCHS):
        logits = model(x)
        if (logits.detach().sigmoid() - y).abs().max() <= 0.1:
            return True
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, y).backward()
        optimizer.step()
    return False


def jax_sweep(table):
    """A compiled function from seeds to whether each learned."""
    x, y = jnp.array(table.inputs * 2 - 1), jnp.array(table.targets[:, 0])

    def logits(p):
        return jax.nn.relu(x @ p[:50].reshape(5, 10) + p[50:60]) @ p[60:70] + p[70]

    def loss(p):
        z = logits(p)
        return jnp.mean(jax.nn.softplus(z) - y * z), jnp.abs(jax.nn.sigmoid(z) - y).max()

    def step(state):
        p, m, v, t, gradient, _ = state
        m = BETAS[0] * m + (1 - BETAS[0]) * gradient
        v = BETAS[1] * v + (1 - BETAS[1]) * gradient**2
        p = p - RATE * m / (1 - BETAS[0] ** t) / (jnp.sqrt(v / (1 - BETAS[1] ** t)) + 1e-8)
        return p, m, v, t + 1, *jax.grad(loss, has_aux=True)(p)

    def fit(seed):
        spread = jnp.repeat(jnp.array([0.4**0.5, 0, 0.2**0.5, 0]), np.array([50, 10, 10, 1]))
        p = jax.random.normal(jax.random.key(seed), (71,)) * spread
        state = (p, 0 * p, 0 * p, 1.0, *jax.grad(loss, has_aux=True)(p))
        return (
            jax.lax.while_loop(lambda s: (s[5] > 0.1) & (s[3] <= MOST_EPOCHS), step, state)[5]
            <= 0.1
        )

    compiled = jax.jit(lambda seeds: jax.lax.map(fit, seeds))
    return lambda seeds: np.asarray(compiled(np.array(seeds)))


def torch_layers(network):
    hidden, output = (
        [
            torch.tensor(array, dtype=torch.float32)
            for array in (layer.weights.T.copy(), layer.biases[:, 0])
        ]
        for layer in network.layers
    )
    return lambda x: torch.addmm(
        output[1], torch.addmm(hidden[1], x, hidden[0]).relu_(), output[0]
    ).sigmoid_()


def folded(brain):
    """The brain's network with the input scaling folded in, so that peers need not scale."""
    return fed_through(brain.network, brain.encoding.matrix, brain.encoding.shift)


def torch_predictor(brain):
    forward = torch.inference_mode()(torch_layers(folded(brain)))
    return lambda rows: forward(torch.from_numpy(rows)).numpy()


def sklearn_predictor(brain):
    table, layers = brain.table, folded(brain).layers
    model = MLPClassifier((10,), max_iter=1).fit(table.inputs, table.targets[:, 0])
    model.coefs_ = [layer.weights.T.astype(np.float32) for layer in layers]
    model.intercepts_ = [layer.biases[:, 0].astype(np.float32) for layer in layers]
    return model.predict_proba


def torch_analog(circuit, brain):
    """The 5-10-1 network run on all the gates of one level at a time."""
    wiring, forward = circuit.wiring, torch_layers(folded(brain))
    depth, by_depth = [0] * wiring.first_gate, {}
    for wire, (opcode, a, b, _) in enumerate(wiring.operations, wiring.first_gate):
        depth.append(1 + max(depth[a], depth[b]))
        by_depth.setdefault(depth[wire], []).append(
            (wire, a, b, opcode >> 2, opcode >> 1 & 1, opcode & 1)
        )
    levels = [torch.tensor(by_depth[level]) for level in sorted(by_depth)]

    @torch.inference_mode()
    def block(rows):
        values = torch.empty(wiring.wires, len(rows))
        values[2 : wiring.first_gate] = torch.from_numpy(rows).T
        for level in levels:
            x = torch.empty(5, len(level), len(rows))
            x[:3], x[3], x[4] = level[:, 3:].T[..., None], values[level[:, 1]], values[level[:, 2]]
            values[level[:, 0]] = forward(x.reshape(5, -1).T).reshape(len(level), -1)
        return (values[wiring.outputs].T > 0.5).numpy()

    return lambda rows: np.vstack([block(rows[n : n + 1024]) for n in range(0, len(rows), 1024)])
