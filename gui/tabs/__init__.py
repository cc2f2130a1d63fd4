"""The tabs, one package each. They communicate only through the workspace."""
