"""Mistakes in a constant factor: the 2, the m, and λ."""

from ....scalars import Matrix, Scalar, Vector
from ..roles import DIVISORS
from .mistake import Mistake

# 2ᵃmᵇ, by (a, b)
FACTORS = {
    (1, 0): "twice", (-1, 0): "half of", (0, 1): "m times", (1, 1): "2m times", (-1, 1): "m/2 times",
    (0, -1): "1/m of", (-1, -1): "1/(2m) of", (1, -1): "2/m of", (2, 0): "4 times", (-2, 0): "a quarter of",
    (0, 2): "m² times", (-1, 2): "m²/2 times",
}  # fmt: skip


class Scaled(Mistake):
    id, forms = "wrong-scale", tuple(FACTORS)

    def factor(self, m: int) -> Scalar:
        return float(2.0 ** self.how[0] * m ** self.how[1])

    def explain(self) -> str:
        precedence = " Python reads 1/2*m as m/2." if self.how[1] == 2 else ""
        return self.account(FACTORS[self.how]) + precedence

    def account(self, times: str) -> str:
        raise NotImplementedError


class ScaledCost(Scaled):
    def account(self, times: str) -> str:
        d = DIVISORS.get(self.section.cost_scale or self.section.scale, "m")
        return f"The cost is exactly {times} the expected cost: this assignment divides by {d}."

    def cost(self, theta: Vector) -> Scalar:
        return self.factor(len(self.y)) * super().cost(theta)


class ScaledGradient(Scaled):
    def gradient(self, X: Matrix, y: Vector, theta: Vector) -> Vector:
        return [self.factor(len(y)) * g for g in super().gradient(X, y, theta)]

    def account(self, times: str) -> str:
        subject = "The gradient" if self.section.task == "gradient" else "Each step"
        d = DIVISORS[self.section.scale]
        text = f"{subject} is exactly {times} the expected one: this assignment's cost divides by {d}."
        if self.how[0]:
            text += " Mind the 2 that the derivative of a square brings."
        if self.section.call.solves == "stochastic_descent":
            text += " A step looks at one example, so there m is 1."
        return text


class DividesByAllExamples(Mistake):
    id = "wrong-scale"
    text = "Each step divides by the number of all examples, where m should be the size of its batch."

    def gradient(self, X: Matrix, y: Vector, theta: Vector) -> Vector:
        return [g * len(y) / len(self.y) for g in super().gradient(X, y, theta)]


class DividesByFullBatch(Mistake):
    text = "The last, shorter batch is divided by batch_size rather than by its own size."

    def gradient(self, X: Matrix, y: Vector, theta: Vector) -> Vector:
        return [g * len(y) / self.given["batch_size"] for g in super().gradient(X, y, theta)]


class ScaledPenalty(Scaled):
    def account(self, times: str) -> str:
        factor = self.section.lam_factor
        rule = "" if factor == "1" else f" This assignment multiplies λ by {factor}."
        return f"The penalty's term is exactly {times} the expected one.{rule}"

    def penalties(self, m: int) -> Vector:
        return [self.factor(len(self.y)) * lam for lam in super().penalties(m)]


class FeaturesForExamples(Mistake):
    id, forms = "m-for-n", (0, 1)
    text = "It divides by the number of features, where m, the number of examples, belongs."

    def cost(self, theta: Vector) -> Scalar:
        return super().cost(theta) * len(self.y) / (len(self.X[0]) - int(self.how))

    def gradient(self, X: Matrix, y: Vector, theta: Vector) -> Vector:
        return [g * len(y) / (len(self.X[0]) - int(self.how)) for g in super().gradient(X, y, theta)]
