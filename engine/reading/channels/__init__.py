"""What each series of numbers in a file is: its role, its unit and its sample rate."""
