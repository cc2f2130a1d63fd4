"""The random parts that a simulated bench is built from: a turning shaft, tones, impacts and resonances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from engine.core.curve import Array, Range

_RINGING = np.arange(1024, dtype=np.float32)  # samples of a resonance's response
_TABLE = 8192  # points in one period of a set of tones


@dataclass(frozen=True, eq=False)
class Dice:
    rng: np.random.Generator

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def spread(self, low: float, high: float) -> float:
        """Return a number that is evenly spread on a logarithmic scale."""
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def pick(self, *values: float) -> float:
        return values[self.rng.integers(len(values))]


@dataclass(frozen=True, eq=False)
class Parts(Dice):
    """Random signals of `count` samples for one turning shaft. Orders are multiples of shaft speed."""

    count: int
    sample_rate_hz: float
    shaft_hz: float
    wander: float = 0.0  # the speed's variation, as a share of the speed

    @property
    def per_turn(self) -> float:
        return self.sample_rate_hz / self.shaft_hz

    @cached_property
    def turns(self) -> Array:
        pace = self.drift(40)
        return np.cumsum(1 + self.wander * (pace - pace.mean()), dtype=float) / self.per_turn

    @cached_property
    def clock(self) -> Array:
        """Return the turns of a shaft with no wander, which time whatever the mains or a drive causes."""
        return np.arange(self.count) / self.per_turn

    def noise(self) -> Array:
        return self.rng.standard_normal(self.count, np.float32)

    def drift(self, revolutions: float) -> Array:
        """Return slow noise that takes about `revolutions` revolutions to change."""
        knots = self.rng.standard_normal(int(self.count / self.per_turn / revolutions) + 2)
        return np.interp(np.arange(self.count), np.linspace(0, self.count, len(knots)), knots).astype(
            np.float32
        )

    def swell(self, order: float, sharpness: float = 1.0) -> Array:
        """Return a wave that rises from 0 to 1 and falls back once in each period of `order`."""
        return self._periodic(np.hanning(_TABLE).astype(np.float32) ** sharpness, order * self.turns)

    def tones(self, order: float, harmonics: int, decay: float, steady: bool = False) -> Array:
        """Return harmonics of `order` with random amplitudes, and an RMS of 1."""
        numbers = np.arange(1, max(1, min(harmonics, int(0.45 * self.per_turn / order), 300)) + 1)
        heights = self.rng.normal(0, 0.9, len(numbers)) + 2j * np.pi * self.rng.random(len(numbers))
        period = fft.irfft(np.append(0, numbers ** -float(decay) * np.exp(heights)), 4 * _TABLE)
        return self._periodic(unit(period), order * (self.clock if steady else self.turns))

    def impacts(
        self, order: float, jitter: float, scatter: float, spread: float, cycle: Array | float = 0.0
    ) -> Array:
        """Return clicks with a cumulative timing error (`jitter`) and an independent one (`spread`).

        The logarithm of their size varies at random by `scatter`, plus the repeating pattern `cycle`.
        """
        steps, offsets, sizes = self.rng.standard_normal((3, int(self.turns[-1] * order * 1.2) + 3))
        turns = (np.cumsum(1 + jitter * steps) - self.rng.random() + spread * offsets) / order
        return self.clicks(turns, np.exp(scatter * sizes + np.resize(cycle, len(sizes))))

    def clicks(self, turns: Array, sizes: Array) -> Array:
        inside = (turns > self.turns[0]) & (turns < self.turns[-2])
        whole, part = np.divmod(np.interp(turns[inside], self.turns, np.arange(self.count)), 1)
        samples = np.zeros(self.count, np.float32)
        np.add.at(samples, whole.astype(int), sizes[inside] * (1 - part))
        np.add.at(samples, whole.astype(int) + 1, sizes[inside] * part)
        return samples

    def ringing(
        self, samples: Array, resonances: int, span: Range = (0.02, 0.44), direct: float = 0.0
    ) -> Array:
        """Pass the samples through random resonances within `span` times the sample rate, to an RMS of 1."""
        response = np.zeros(len(_RINGING), np.float32)
        for _ in range(resonances):
            centre = self.between(*span) if self.chance(0.65) else self.spread(*span)
            decay = max(np.pi * centre / self.spread(2, 40), 0.005)
            wave = np.sin(2 * np.pi * centre * _RINGING + self.pick(0, np.pi))
            response += self.spread(0.12, 1) * 2 * decay * np.exp(-decay * _RINGING) * wave
        response[0] += direct
        return unit(fft.irfft(fft.rfft(samples) * fft.rfft(response, self.count), self.count))

    def _periodic(self, period: Array, cycles: Array) -> Array:
        return period.take(((cycles + self.rng.random()) * len(period)).astype(np.intp) & (len(period) - 1))


def unit(samples: Array) -> Array:
    return (samples / (samples.std() + 1e-20)).astype(np.float32)


def over(samples: Array, background: Array, decibels: float) -> Array:
    """Scale the samples to stand `decibels` over the background, in the band where they stand highest."""
    frames = np.stack([samples, background])[:, : len(samples) // 64 * 64].reshape(2, -1, 64)
    power = (np.abs(fft.rfft(frames * np.hanning(64).astype(np.float32))) ** 2).mean(axis=1)[:, 1:27]
    return samples * np.float32(10 ** (decibels / 20) / np.sqrt((power[0] / power[1]).max() + 1e-20))
