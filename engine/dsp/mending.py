"""Bridges a recorder's pops and brief dropouts, so that they do not spoil the whole signal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.curve import Array
from engine.core.notice import notice
from engine.core.recording import Signal
from engine.dsp.quality import Quality, assess
from engine.dsp.statistics import median

_SHORTEST_S = 1.0  # in a shorter signal, a pop cannot be told from a slow train of impacts
_FRAME_S = 0.005
_PARTS = 16
_TOWERING = 8  # a pop exceeds this multiple of the parts' median peak
_MOST_POPS = 2
_LONGEST_SHARE, _LONGEST_S = 0.025, 0.1  # limits on one burst; a longer one is attributed to the bearing
_MOST_LOST = 0.15  # the share of the signal that pops and their recovery may take
_MOST_GAPS, _MOST_DROPPED = 5, 0.02  # beyond these, the cable or the recorder cannot be trusted at all


def mended(signal: Signal) -> tuple[Signal, Quality]:
    """Return the signal with pops and brief dropouts bridged, and its quality, whose remarks list them."""
    rate, pops = signal.sample_rate_hz, _pops(signal.samples, signal.sample_rate_hz)
    said = [notice("pop", start_s=pop.start / rate, end_s=pop.stop / rate) for pop in pops]
    signal = _bridged(signal, pops)
    quality = assess(signal)
    gaps = quality.gaps
    if 0 < len(gaps) <= _MOST_GAPS and _length(gaps) <= _MOST_DROPPED * len(signal.samples):
        said += [notice("dropout_left_out", start_s=gap.start / rate, end_s=gap.stop / rate) for gap in gaps]
        signal = _bridged(signal, gaps)
        quality = assess(signal)
    return signal, replace(quality, remarks=(*said, *quality.remarks))


def _pops(samples: Array, sample_rate_hz: float) -> list[slice]:
    """Return up to two brief bursts far above the rest, each extended over the input's recovery time."""
    frame = round(_FRAME_S * sample_rate_hz)
    if len(samples) < _SHORTEST_S * sample_rate_hz or frame < 4:
        return []
    frames = samples[: len(samples) // frame * frame].reshape(-1, frame)
    swings = np.ptp(frames, axis=1)
    size, longer = divmod(len(swings), _PARTS)
    usual = median(np.maximum.reduceat(swings, [at * size + min(at, longer) for at in range(_PARTS)]))
    towering = np.flatnonzero(swings > _TOWERING * usual)
    if not (usual and len(towering)):
        return []
    longest = min(_LONGEST_SHARE * len(frames), _LONGEST_S / _FRAME_S)
    bursts = np.split(towering, np.flatnonzero(np.diff(towering) > longest) + 1)
    if len(bursts) > _MOST_POPS or any(np.ptp(burst) >= longest for burst in bursts):
        return []
    offsets = np.abs(frames.mean(axis=1) - np.median(frames.mean(axis=1)))
    calm = np.flatnonzero((swings <= usual) & (offsets <= np.quantile(offsets, 0.5) + 0.15 * usual))
    edges = np.concatenate([[-1], calm, [len(frames)]])
    spans = {(edges[edges < burst[0]][-1] + 1, edges[edges > burst[-1]][0]) for burst in bursts}
    # The DC offset may recover slowly, but a pop's ringing must die away soon.
    if any(np.count_nonzero(swings[first:last] > usual) > 2 * longest for first, last in spans):
        return []
    pops = [slice(int(first) * frame, int(last) * frame) for first, last in sorted(spans)]
    return pops if _length(pops) <= _MOST_LOST * len(samples) else []


def _length(stretches: Sequence[slice]) -> int:
    return sum(each.stop - each.start for each in stretches)


def _bridged(signal: Signal, stretches: Sequence[slice]) -> Signal:
    """Fill each stretch with the samples just beside it, so that the rest of the signal keeps its timing."""
    if not stretches:
        return signal
    clean, bridged, lost = np.delete(signal.samples, np.r_[tuple(stretches)]), signal.samples.copy(), 0
    for each in stretches:
        length = each.stop - each.start
        first = max(each.start - lost - length, 0)
        bridged[each] = clean[first : first + length]
        lost += length
    return replace(signal, samples=bridged)
