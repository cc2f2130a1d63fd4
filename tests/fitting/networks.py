"""Fitting the scorer's networks with PyTorch, which only this folder needs."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.diagnosis.envelope.features import Features
from engine.diagnosis.envelope.hypotheses import SOURCES, UNEXPLAINED
from engine.diagnosis.envelope.scorer import logits

_BAND, _SOURCE, _SPEED = 56, 48, 64  # the widths of the layers
_BATCH = 192


def fitted(examples, taught, networks, steps, seed, device):
    """Return the weights of so many networks for each row of `taught`, which marks their examples."""
    torch.manual_seed(seed)
    examples = [torch.as_tensor(each, device=device) for each in examples]
    batches = torch.randint(len(examples[0]), (steps, _BATCH)).to(device)
    weights = _initial(Features(*examples[:4]), networks, len(taught), device)
    taught = torch.as_tensor(taught.repeat(networks, axis=0), device=device)
    matrices = [each for name, each in weights.items() if not name.endswith("_bias")]
    biases = [each for name, each in weights.items() if name.endswith("_bias")]
    optimizer = torch.optim.AdamW(
        [{"params": matrices}, {"params": biases, "weight_decay": 0}], weight_decay=0.05
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps, pct_start=0.1)
    running = 0.0
    for step, chosen in enumerate(batches, 1):
        batch = [each[chosen].float() for each in examples]
        loss = (_loss(logits(weights, Features(*batch[:4]), torch), *batch[4:]) * taught[:, chosen]).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), len(taught) ** -0.5)
        optimizer.step()
        schedule.step()
        running += loss.detach()
        if step % (steps // 10) == 0:
            print(f"Step {step} of {steps}: loss {float(running) / (steps // 10):.3f}", flush=True)
            running = 0.0
    return {name: each.detach().cpu().numpy().astype(np.float16) for name, each in weights.items()}


def _initial(found, networks, copies, device):
    of_band = 4 * found.lines.shape[-1] + found.bands.shape[-1]
    of_source, of_speed = found.sources.shape[-1], found.speeds.shape[-1]
    shapes = {
        "band": (of_band, _BAND),
        "prior": (of_source, _BAND),
        "band_mix": (_BAND, _BAND),
        "source": (2 * _BAND, _SOURCE),
        "source_own": (of_source, _SOURCE),
        "shaft": (of_speed, _SPEED),
        "shaft_mix": (_SPEED, _SPEED),
        "speed": (SOURCES * _SOURCE, _SPEED),
        "rivalry": (_SPEED, _SPEED),
        "rivalry_all": (_SPEED, _SPEED),
        "rivalry_out": (_SPEED, 1),
        "whole": (2 * _SPEED, _SPEED),
        "whole_out": (_SPEED, 2),
        "strikes": (_SOURCE, _SOURCE),
        "strikes_speed": (_SPEED, _SOURCE),
        "strikes_out": (_SOURCE, 1),
    }
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(networks, inputs, outputs) * (0.7 / inputs) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(networks, 1, outputs)
    return {name: each.repeat(copies, 1, 1).to(device).requires_grad_() for name, each in weights.items()}


def _loss(scores, right, sources, damage):
    """Return minus the log-likelihood of the truth, in which the speed and the places must hold together."""
    errors = _errors(scores.sources, sources)
    places = torch.nn.functional.pad(errors[..., :UNEXPLAINED].sum(-1), (0, 1))
    together = -(torch.log(right + 1e-12) + scores.speeds.log_softmax(-1) - places).logsumexp(-1)
    # A speed that the analyst vouches for is not weighed, so the places must also hold without that.
    exact = right == 1
    apart = (places * exact).sum(-1) / exact.sum(-1).clamp(min=1)
    shares = right[..., :-1] + 0.1
    impacts = (errors[..., UNEXPLAINED:].sum(-1) * shares).sum(-1) / shares.sum(-1)
    return together + 0.5 * apart + 0.3 * impacts + 0.5 * _errors(scores.damage, damage)


def _errors(found, truth):
    truth = truth.expand_as(found)
    return binary_cross_entropy_with_logits(found, truth.clamp(min=0), reduction="none") * (truth >= 0)
