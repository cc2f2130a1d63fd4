"""The shaft's speed as a file gives it: by a tacho, by a logged column or in its name."""
