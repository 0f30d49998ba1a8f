"""Gradient descent on a few examples at a time. It passes if some order of the examples gives its result."""

from .descent import FUNCTIONS, UPDATE, SampledDescent, descent_remarks, few_orders, sampled_cases
from .mistakes import IN_SAMPLING
from .task import MODEL_KEYS, PENALTY_KEYS, Task

IN_EPOCHS = [(4, 2, 2, 1), (3, 2, 2, 2), (4, 3, 3, 1), (5, 4, 2, 1), (4, 3, 4, 3)]
IN_STEPS = [(4, 2, 2, 1), (4, 3, 2, 2), (6, 2, 3, 1), (3, 4, 1, 4), (3, 2, 3, 2)]


class MinibatchDescent(SampledDescent):
    def size(self) -> int:
        return int(self.given["batch_size"])


TASK = Task(
    call="minibatch_descent(X, y, theta, alpha, epochs, batch_size) -> theta, history?",
    needs=["X y alpha epochs batch_size", "X y alpha steps batch_size"],
    allows=f"theta lam seed {FUNCTIONS}",
    gives="theta cost history",
    keys=f"scale cost_scale zero_steps history restarts order {MODEL_KEYS} {PENALTY_KEYS}",
    formula=f"Each step sets {UPDATE} on one batch). The cost is {{cost}}.",
    remarks=descent_remarks,
    cases=lambda dealer: sampled_cases(dealer, IN_STEPS, IN_EPOCHS),
    adapted=few_orders,
    solver=MinibatchDescent,
    mistakes=IN_SAMPLING,
)
