"""Speed, memory and quality, measured. `make bench` runs each `bench_*` module."""
