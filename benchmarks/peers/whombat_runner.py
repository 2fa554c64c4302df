"""Time Whombat's spectrogram endpoint: `whombat_runner.py AUDIO START:END...`, in its environment.

It prints each window's CPU seconds as JSON: `plain`, and for all but the last with its `pcen`
filter. It has no database or HTTP, and is warmed up first.
"""

import asyncio
import json
import sys
import time
import uuid
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock

import soundfile
from whombat import api, schemas
from whombat.routes.spectrograms import get_spectrogram

AS_CALLBOX = {"window_size": 0.002048, "overlap": 0.75}


async def main(path: Path, windows: list[str]) -> None:
    header = soundfile.info(path)
    recording = schemas.Recording(
        uuid=uuid.uuid4(),
        id=1,
        path=path.name,
        hash="",
        duration=header.duration,
        channels=header.channels,
        samplerate=header.samplerate,
        time_expansion=1,
        **dict.fromkeys(("date", "time", "latitude", "longitude", "rights")),
    )
    api.recordings.get = AsyncMock(return_value=recording)
    settings = SimpleNamespace(audio_dir=path.parent)

    async def cost(window: str, *, pcen: bool) -> float:
        start_s, end_s = map(float, window.split(":"))
        parameters = (
            schemas.AudioParameters(),
            schemas.SpectrogramParameters(**AS_CALLBOX, pcen=pcen),
        )
        started = time.process_time()
        await get_spectrogram(None, settings, recording.uuid, start_s, end_s, *parameters)
        return time.process_time() - started

    await cost("0:0.5", pcen=True)
    costs = {
        "plain": [await cost(window, pcen=False) for window in windows],
        "pcen": [await cost(window, pcen=True) for window in windows[:-1]],
    }
    print(json.dumps(costs))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
