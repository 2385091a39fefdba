"""Measurements of lodemap on public code. `python -m benchmarks` times it; the other modules each run on their own."""
