"""Writes ppo_update.json: one update of PPO on a tiny network, as PyTorch's autograd and Adam make it."""

import json
from pathlib import Path

import torch

FEATURES, UNITS, ACTIONS, SAMPLES, EPOCHS = 5, 4, 3, 12, 4
RATE, CLIP, ENTROPY = 0.02, 0.2, 0.05

torch.manual_seed(0)
shapes = [(FEATURES, UNITS), (UNITS, UNITS), (1, UNITS), (ACTIONS + 1, UNITS), (ACTIONS + 1, 1)]
layers = [(0.7 * torch.randn(shape)).requires_grad_() for shape in shapes]
observations = torch.randn(SAMPLES, FEATURES) * (torch.rand(SAMPLES, FEATURES) < 0.7)
actions = torch.randint(ACTIONS, (SAMPLES,))
legal = torch.rand(SAMPLES, ACTIONS) < 0.7
legal[range(SAMPLES), actions] = True
old_chances, advantages, targets = 0.2 + 0.6 * torch.rand(SAMPLES), torch.randn(SAMPLES), torch.randn(SAMPLES)
before = [layer.flatten().tolist() for layer in layers]

adam = torch.optim.Adam(layers, lr=RATE, eps=1e-5)
for _ in range(EPOCHS):
    first, hidden, hidden_bias, output, output_bias = layers
    outputs = ((observations @ first).relu() @ hidden + hidden_bias).relu() @ output.T + output_bias.T
    policy = torch.distributions.Categorical(logits=outputs[:, 1:].masked_fill(~legal, -1e9))
    ratios = policy.log_prob(actions).exp() / old_chances
    gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    loss = (-gain + 0.5 * (outputs[:, 0] - targets) ** 2 - ENTROPY * policy.entropy()).mean()
    adam.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(layers, 0.5)
    adam.step()

given = {
    "observations": observations,
    "legal": legal,
    "actions": actions,
    "old_chances": old_chances,
    "advantages": advantages,
    "targets": targets,
}
vector = {name: values.tolist() for name, values in given.items()} | {
    "settings": {"learning_rate": RATE, "clip": CLIP, "entropy": ENTROPY},
    "epochs": EPOCHS,
    "before": before,
    "after": [layer.flatten().tolist() for layer in layers],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(vector) + "\n")
