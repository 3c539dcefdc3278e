"""Statistics over systems × topics arrays, with NaN where a score is missing.

A resample is a weight for each system and for each topic, so that a batch of resamples is a matrix
product. An estimate has weights of one, a bootstrap has multiplicities, and a permutation test has
zeros and ones over two metrics laid side by side.
"""
