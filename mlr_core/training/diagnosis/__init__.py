"""How a run went, and whether its problem has an optimum."""
