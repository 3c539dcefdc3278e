"""Speed beside the peers (`python -m benchmarks`), and the scripts behind the quality figures."""
