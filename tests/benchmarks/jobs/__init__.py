"""One job a file, found by its name. Each has a `run(bench)` that yields tables."""
