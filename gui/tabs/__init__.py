"""One package per tab. Tabs meet only through the workspace."""
