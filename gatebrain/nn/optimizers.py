"""Which way to step: parameters -= rate · direction(gradient). Both are flat, like parameters."""

from gatebrain.nn.arrays import Array, np
from gatebrain.nn.part import Part


class Optimizer(Part):
    """Give `direction`. It may remember what it likes: every run works on a copy of its own."""

    built_in = {}
    usual_rate = 0.01  # suits a small network
    patience = 400  # at that rate, the epochs within which the error should fall by a fifth
    remembers = True  # a step depends on the steps before it
    adapts = False  # steps keep their size as the gradient shrinks

    def direction(self, gradient: Array) -> Array:
        raise NotImplementedError


class Adam(Optimizer):
    """Each parameter moves by its average gradient, over the usual size of its gradient."""

    formula = "m̂ / (√v̂ + ε)"
    usual_rate, patience, adapts = 0.2, 40, True
    beta1, beta2, epsilon = 0.8, 0.95, 1e-8  # shorter memories than usual suit runs of 30 steps
    m: Array = 0
    v: Array = 0
    t = 0

    def direction(self, gradient: Array) -> Array:
        self.t += 1
        self.m += (1 - self.beta1) * (gradient - self.m)  # a running average of the gradient
        self.v += (1 - self.beta2) * (gradient**2 - self.v)  # and one of its square
        m_hat = self.m / (1 - self.beta1**self.t)  # m and v start at 0, so at first they are small
        v_hat = self.v / (1 - self.beta2**self.t)
        return m_hat / (np.sqrt(v_hat) + self.epsilon)


class Descent(Optimizer):
    """Straight down the slope."""

    name, formula = "sgd", "gradient"
    usual_rate, remembers = 0.5, False

    def direction(self, gradient: Array) -> Array:
        return gradient


class Momentum(Optimizer):
    """A heavy ball, which keeps most of its speed from one step to the next."""

    formula = "0.9·velocity + gradient"
    usual_rate, patience = 0.2, 100
    velocity: Array = 0

    def direction(self, gradient: Array) -> Array:
        self.velocity = 0.9 * self.velocity + gradient
        return self.velocity
