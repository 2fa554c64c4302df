"""A plain, slow writer of WAC files, for cases that the recorders' samples don't cover."""

import struct

import numpy as np


def wac_bytes(
    samples, *, rate=22_050, dropped=0, width=6, block_size=2, position=None, button=False, first=0
):
    """`samples` is (frames, channels) of integers. A frame of zeros is written as untriggered.

    `first` blocks of silence come before them.
    """
    channels = samples.shape[1]
    frame_size = 256 // channels
    padded = np.pad(samples >> dropped, ((0, -len(samples) % frame_size), (0, 0)))
    frames = padded.reshape(-1, frame_size, channels)
    blocks = ["0000" * channels * block_size] * first + [
        "".join(_frame(frame, width) for frame in frames[at : at + block_size])
        for at in range(0, len(frames), block_size)
    ]
    triggered = first > 0 or not frames.any(axis=1).all()
    flags = dropped | 0x10 * triggered | 0x20 * bool(position) | 0x40 * button
    length = len(samples) + first * block_size * frame_size
    fields = (4, channels, frame_size, block_size, flags, rate, length, 3, 2)
    parts = [b"WAac", struct.pack("<BBHHHIIHH", *fields), b"\xff" * 8]
    for number, bits in enumerate(blocks):
        place = _position(*position) if position and number % 3 == 0 else ""
        parts += [struct.pack("<II", 0x18000, number), _words(place + "0010" * button + bits)]
    return b"".join(parts)


def _position(north, east):
    return f"{round(north * 1e5) % 2**25:025b}{round(-east * 1e5) % 2**26:026b}"


def _frame(frame, width):
    widths = [width if channel.any() else 0 for channel in frame.T]
    bits = [f"{own:04b}" for own in widths]
    for steps in np.diff(frame, axis=0, prepend=0).tolist():
        for step, own in zip(steps, widths, strict=True):
            if own:
                quotient, remainder = divmod(2 * step if step >= 0 else -2 * step - 1, 2**own)
                last = remainder % 2
                turns = (f"{last}{1 - last}" * quotient)[:quotient]
                bits.append(f"{remainder:0{own}b}{turns}{(last + quotient + 1) % 2}")
    return "".join(bits)


def _words(bits):
    words = [int(bits[at : at + 16].ljust(16, "0"), 2) for at in range(0, len(bits), 16)]
    return struct.pack(f"<{len(words)}H", *words)
