"""Swarm optimizers that know only bounds and an objective."""
