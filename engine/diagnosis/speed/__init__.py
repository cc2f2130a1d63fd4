"""The shaft's speed as the vibration itself shows it."""
