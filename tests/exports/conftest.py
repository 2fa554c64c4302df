"""Projects on simulated audio, in which people and models have both been at work."""

import pytest


@pytest.fixture
def ada(transactional_db):
    """Of her three calls one is corrected, one rejected and one proposed. She drew a fourth."""
    from tests.support.lab import Scientist, sweeps

    ada = Scientist("ada")
    ada.recording = ada.analysed(sweeps(), "pup.wav")
    ada.ask("patch", f"recordings/{ada.recording}/", metadata={"genotype": "+/-"})
    corrected, rejected, _ = ada.calls(ada.recording)
    ada.edit(corrected, label="composite", end_s=0.25)
    ada.reject(rejected)
    ada.draw(ada.recording, start_s=0.9, end_s=0.95, low_hz=50_000, high_hz=60_000, label="flat")
    return ada


@pytest.fixture
def kim(transactional_db):
    """Of her three clips one is reviewed, one has a box, and a made-up model scored all three."""
    import io

    import numpy as np
    import soundfile

    from annotator.models import Clip, Label, Tag
    from tests.support.lab import Scientist

    kim = Scientist("kim", "frog")
    file = io.BytesIO()
    samples = np.random.default_rng(0).normal(0, 0.01, 30 * 16_000)
    soundfile.write(file, samples, 16_000, "PCM_16", format="WAV")
    kim.recording = kim.analysed(file.getvalue(), "S4A03895_20190522_200000.wav")
    label = Label.objects.get(project=kim.project, name="LNA")
    for clip in Clip.objects.filter(recording=kim.recording):
        Tag.objects.create(clip=clip, label=label, score=0.75, predicted=True, evidence=b"\0\xff")
    kim.ask("patch", f"clips/{kim.clips(kim.recording)[0]['id']}/", labels=["LFX"])
    kim.draw(kim.recording, start_s=11, end_s=12, low_hz=500, high_hz=900, label="CAD")
    return kim
