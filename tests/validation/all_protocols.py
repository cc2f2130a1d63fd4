"""Every protocol of docs/reference/validation.md; tests.benchmarks.accuracy prints the figures."""

from tests.validation import damage, good_bearings, health, protocols, trials, trust

PROTOCOLS = (
    *protocols.PROTOCOLS,
    *trials.PROTOCOLS,
    *health.PROTOCOLS,
    *good_bearings.PROTOCOLS,
    *trust.PROTOCOLS,
    *damage.PROTOCOLS,
)
