"""The first steps of training, for tests that look at the windows."""

from engine.workflows.prepare import dataset_of, reviewed


def prepare(entries, settings, control):
    return dataset_of(reviewed(entries, None, control), settings, control)
