"""Simulations with a known truth. `make validity` prints each rate beside its target."""
