"""How well bees are tracked and counted: `python -m bench.traffic`."""
