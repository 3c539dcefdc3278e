"""Running checkpoints: finding them, batching their inputs, and remembering their answers.

Only `network` and `kernels` import PyTorch, and only when an answer is not in the cache.
"""
