"""Every result as the JSON that scripts rely on."""
