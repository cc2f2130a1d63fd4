"""The Python API, which `import bearinglab` gives. It keeps no history and changes no global state."""
