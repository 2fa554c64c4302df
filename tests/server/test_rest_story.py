"""A script's whole job, on a real server with real workers."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.lab import read_csv, sweeps
from tests.support.waiting import wait_for


def analysed(api, content, name):
    project = api.post("projects/", json={"name": "Pups", "profile": "mouse"}).json()["id"]
    upload = api.post(f"projects/{project}/recordings/", files={"file": (name, content)})
    assert upload.status_code == 201
    path = f"recordings/{upload.json()['id']}/"
    wait_for(lambda: api.get(path).json()["status"] not in ("queued", "analyzing"))
    assert api.get(path).json()["status"] == "analyzed"
    return project, path


def test_a_real_recording_is_uploaded_corrected_and_exported(server, shared):
    api = server.api("scripted")
    content = (shared / "data/usv/recordings/rec_1.wav").read_bytes()
    project, recording = analysed(api, content, "rec_1.wav")
    calls = api.get(f"{recording}annotations/").json()["results"]
    known = read_csv((shared / "data/usv/calls.csv").read_bytes())
    known_count = sum(row["file"] == "rec_1.wav" for row in known)
    assert 0.8 * known_count <= len(calls) <= 1.2 * known_count
    assert all(0 < call["confidence"] <= 1 for call in calls)

    label = "flat" if calls[0]["label"] != "flat" else "short"
    assert api.patch(f"annotations/{calls[0]['id']}/", json={"label": label}).status_code == 200
    assert api.delete(f"annotations/{calls[1]['id']}/").status_code == 204

    rows = read_csv(api.get(f"projects/{project}/export.csv").content)
    assert [row["label"] for row in rows] == [label] + [call["label"] for call in calls[2:]]
    assert (rows[0]["file"], rows[0]["status"]) == ("rec_1.wav", "confirmed")


def test_the_same_file_sent_several_times_at_once_is_stored_once(server):
    api = server.api("scripted")
    project, _ = analysed(api, sweeps(), "first.wav")
    files = {"file": ("pup.wav", sweeps(seed=1))}

    def send(_):
        return server.api("scripted").post(f"projects/{project}/recordings/", files=files)

    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(send, range(4)))
    assert sorted(response.status_code for response in responses) == [200, 200, 200, 201]
    assert len({response.json()["id"] for response in responses}) == 1
