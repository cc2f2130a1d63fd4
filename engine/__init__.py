"""Everything BearingLab computes and stores. No Qt, no printing."""

VERSION = "0.2.3"
