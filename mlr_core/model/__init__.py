"""The formulas: softmax, basis functions, and the loss with its gradient and Hessian.

N points, K classes, M basis functions. Weights W are M×K, with the biases in row 0.

Inside this package everything with one entry a point is stored with the points last: `phi` is Φᵀ
(M×N), and activations, outputs and targets are K×N. Sums over the classes then run along
contiguous rows, which is several times faster than the textbook's N×K.
"""
