"""Many recordings together: finding them, labelling them and checking them."""
