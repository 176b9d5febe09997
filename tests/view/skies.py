"""Panoramas whose colours say which way they lie, and what a camera should see of them."""

import numpy as np
from PIL import Image

PATH_COLORS = {"cuda": (0x94, 0xDC, 0x4C), "glsl": (0x5C, 0xB3, 0xFF), "inline": (0xD4, 0x9B, 0xFF)}


def colors(directions):
    """Red rises with x, green with y and blue with z."""
    return 127.5 + 127 * directions / np.linalg.norm(directions, axis=-1, keepdims=True)


def write_compass(file, width=512):
    longitude = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    latitude = (0.5 - (np.arange(width // 2) + 0.5) / (width // 2))[:, None] * np.pi
    x, z = np.sin(longitude) * np.cos(latitude), np.cos(longitude) * np.cos(latitude)
    pixels = colors(np.dstack([x, np.broadcast_to(np.sin(latitude), x.shape), z]))
    Image.fromarray(np.round(pixels).astype(np.uint8)).save(file)
    return file


def write_flat(file, color, size=(64, 32)):
    Image.new("RGB", size, color).save(file)
    return file


def write_radiance(file, exponent):
    """A grey of 2 to that power. It is too narrow for run-length coding."""
    pixel = bytes([128, 128, 128, 129 + exponent])
    file.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + pixel * 8)
    return file


def rays(size, look=(0, 0), fov=90):
    width, height = size
    yaw, pitch = np.radians(look)
    right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
    forward = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    pixel = 2 * np.tan(np.radians(fov) / 2) / width
    x = (np.arange(width) + 0.5 - width / 2)[None, :, None] * pixel
    y = (height / 2 - np.arange(height) - 0.5)[:, None, None] * pixel
    return forward + x * right + y * np.cross(forward, right)


def read(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(float)


def count(picture, color):
    return int((np.abs(picture - color).max(axis=-1) <= 12).sum())
