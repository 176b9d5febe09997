"""Fits a small network to a panorama, and shows it as the sky while it learns. Drag to look."""

import sys

import numpy as np
import skybridge
import torch
from PIL import Image
from torch import nn

photo = Image.open(sys.argv[1]).convert("RGB").resize((1024, 512))
target = torch.tensor(np.array(photo), device="cuda").flatten(0, 1) / 255

# The network sees sines of each pixel's direction, so its sky has no seam.
latitude = torch.linspace(torch.pi / 2, -torch.pi / 2, 512, device="cuda")[:, None]
longitude = torch.linspace(-torch.pi, torch.pi, 1024, device="cuda")
x, z = latitude.cos() * longitude.sin(), latitude.cos() * longitude.cos()
directions = torch.stack([x, latitude.sin().expand_as(x), z], -1).flatten(0, 1)
phases = directions @ (torch.randn(3, 128) * torch.logspace(0, 2, 128)).cuda()
features = torch.cat([phases.sin(), phases.cos()], -1)

hidden = [layer for _ in range(3) for layer in (nn.Linear(256, 256), nn.ReLU())]
network = nn.Sequential(*hidden, nn.Linear(256, 3), nn.Sigmoid()).cuda()
optimiser = torch.optim.Adam(network.parameters(), 2e-3)

window = skybridge.Window("Learning the sky")
while window.is_open:
    sky = network(features)
    window.show_sky(sky.view(512, 1024, 3))
    optimiser.zero_grad()
    (sky - target).square().mean().backward()
    optimiser.step()
