"""The diagnosis of one recording, from its shaft speed, its envelope analysis and an optional model."""
