#!/usr/bin/env python3
"""Writes what PyTorch and torchaudio compute, in float64, for the back-end suite's small cases.

  make_fixtures.py > kernels/src/test/resources/dev/ahem/parity/pytorch.json
"""
import json

import torch
from torch.nn.functional import cross_entropy, ctc_loss
from torchaudio.compliance import kaldi

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)


def inputs(*shape, scale=1.0):
    """Multiples of 1/256, which float32 and short decimals hold exactly."""
    return (torch.randn(*shape) * scale * 256).round() / 256


def flat(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors])


def features():
    t = torch.arange(1100) / 16_000
    voice = sum(3000 / k * torch.sin(2 * torch.pi * k * (140 * t + 300 * t * t)) for k in range(1, 20))
    pcm = (voice + 40 * torch.randn(len(t)) + 200).round()[None]
    # Kaldi puts the energy first, and Ahem last.
    with_energy = kaldi.fbank(pcm, num_mel_bins=23, use_energy=True, energy_floor=0.0).roll(-1, 1)
    return dict(pcm=pcm, mfcc=kaldi.mfcc(pcm, num_ceps=20, num_mel_bins=40),
                fbank=kaldi.fbank(pcm, num_mel_bins=40), fbankWithEnergy=with_energy)


def lstm():
    lengths, layer = [4, 1, 6], torch.nn.LSTM(3, 5, bidirectional=True)
    for weight in layer.parameters():
        weight.data = inputs(*weight.shape, scale=0.4)
    x, dy = inputs(sum(lengths), 3).requires_grad_(), inputs(sum(lengths), 10)
    y = torch.cat([layer(sequence)[0] for sequence in x.split(lengths)])
    y.backward(dy)
    return dict(lengths=lengths, weights=flat(layer.parameters()), x=x, dy=dy, y=y, dx=x.grad,
                dWeights=flat(weight.grad for weight in layer.parameters()))


def ctc():
    lengths, targets = [9, 3, 24], [[1, 2, 2, 3], [], [1, 2, 3] * 5 + [3, 1]]
    logits = inputs(sum(lengths), 4, scale=2).requires_grad_()
    losses = torch.stack([
        ctc_loss(rows.log_softmax(1)[:, None], torch.tensor([target], dtype=torch.long), [len(rows)], [len(target)], reduction="sum")
        for rows, target in zip(logits.split(lengths), targets)])
    losses.sum().backward()
    return dict(lengths=lengths, targetLengths=[len(t) for t in targets], labels=sum(targets, []),
                logits=logits, losses=losses, gradient=logits.grad)


def frame_loss():
    labels, logits = torch.tensor([0, 2, -1, 1, 1, 0]), inputs(6, 3, scale=2).requires_grad_()
    loss = cross_entropy(logits, labels, ignore_index=-1, label_smoothing=0.1, reduction="sum")
    loss.backward()
    return dict(labels=labels, logits=logits, loss=loss, gradient=logits.grad)


def optimisers():
    """Four steps at rate 0.01; the norm is clipped at 5, which two of the gradients exceed."""
    start, gradients = inputs(11), torch.stack([inputs(11, scale=s) for s in (0.5, 4, 0.1, 3)])
    result = dict(start=start, gradients=gradients)
    for name, optimiser, settings in (("adam", torch.optim.AdamW, dict(weight_decay=0.1)),
                                      ("rmsprop", torch.optim.RMSprop, {}),
                                      ("sgd", torch.optim.SGD, dict(momentum=0.9))):
        weights = start.clone().requires_grad_()
        update = optimiser([weights], lr=0.01, **settings)
        for gradient in gradients:
            weights.grad = gradient.clone()
            torch.nn.utils.clip_grad_norm_(weights, 5)
            update.step()
        result[name] = weights
    return result


def line(name, values):
    numbers = ",".join(f"{v:.9g}" for v in torch.as_tensor(values).flatten().tolist())
    return f"{json.dumps(name)}: [{numbers}]"


cases = dict(features=features(), lstm=lstm(), ctc=ctc(), crossEntropy=frame_loss(), optimisers=optimisers())
lines = [line(f"{case}.{name}", values) for case, arrays in cases.items() for name, values in arrays.items()]
print("{\n" + ",\n".join(lines) + "\n}")
