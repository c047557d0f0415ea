"""How weights are changed: the solvers, and the loop that runs them."""
