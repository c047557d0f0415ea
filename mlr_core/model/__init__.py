"""The formulas of `textbook.py`, fast and guarded.

W is M×K, as there. An array with an entry for each point is held transposed, and its name ends in `_t`:
`phi_t` is Φᵀ (M×N), and `activations_t`, `outputs_t` and `targets_t` are Aᵀ, Yᵀ and Tᵀ (K×N). Softmax
then adds K long rows in place of N short ones, which numpy does up to five times faster. A stack of
weights, such as all the steps of a run, adds leading axes to every array that depends on W.
"""
