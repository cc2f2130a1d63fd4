"""From a recording to its verdict: the speed, the envelope analysis and any model."""
