"""Getting a recording analysed by a real server, over REST."""

from tests.support.waiting import wait_for


def upload(api, path):
    """Put the file in a new project, and give the recording's address."""
    project = api.post("projects/", json={"name": path.stem, "profile": "mouse"}).json()
    with path.open("rb") as file:
        response = api.post(f"projects/{project['id']}/recordings/", files={"file": file})
    assert response.status_code == 201, response.text
    return f"recordings/{response.json()['id']}/"


def analysed_calls(api, recording):
    wait_for(lambda: api.get(recording).json()["status"] in ("analyzed", "failed"))
    state = api.get(recording).json()
    assert state["status"] == "analyzed", state
    return api.get(f"{recording}annotations/", params={"page_size": 5000}).json()["results"]
