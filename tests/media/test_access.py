import io

import numpy as np
import soundfile


def test_only_members_get_tiles_and_clips(server):
    member, outsider = server.api("media-member"), server.api("media-outsider")
    project = member.post("projects/", json={"name": "Media", "profile": "mouse"}).json()
    wav = io.BytesIO()
    soundfile.write(wav, np.zeros(50_000), 250_000, format="WAV")
    files = {"file": ("silence.wav", wav.getvalue())}
    recording = member.post(f"projects/{project['id']}/recordings/", files=files).json()
    root = f"recordings/{recording['id']}/"
    for path in ("spectrogram/", "spectrogram/0/0/", "clip.wav?start_s=0&end_s=0.1"):
        assert member.get(root + path).status_code == 200
        assert outsider.get(root + path).status_code == 404
    assert member.get(root + "spectrogram/0/1/").status_code == 404
    assert member.get(root + "spectrogram/0/0/?channel=2").status_code == 400
    assert member.get(root + "spectrogram/0/0/?fft_size=100000").status_code == 400
