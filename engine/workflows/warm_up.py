"""Does the slow parts of a first job in advance."""

from engine.workflows.batch import compile_vmd


def warm_up() -> None:
    """Import and compile what diagnosis and tuning need, while the user is still choosing files."""
    import engine.workflows.diagnose
    import engine.workflows.train  # noqa: F401

    compile_vmd()
