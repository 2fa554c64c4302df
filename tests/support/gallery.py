"""A `Scientist` at the gallery's API."""


def review(who, query=""):
    return who.client.get(f"/api/v1/projects/{who.project}/review/?{query}")


def cards(who, query=""):
    """Those of every page."""
    response, found = review(who, query), []
    while True:
        assert response.status_code == 200, response.content
        found += response.json()["results"]
        if not response.json()["next"]:
            return found
        response = who.client.get(response.json()["next"])


def judge(who, verdicts, *, expect=200, **sight):
    """Each verdict is a card, a status and any labels."""
    listed = [
        {"id": card["id"], "version": card["version"], "status": status}
        | ({"labels": labels} if labels else {})
        for card, status, *labels in verdicts
    ]
    response = who.ask("post", f"projects/{who.project}/review/verdicts/", verdicts=listed, **sight)
    assert response.status_code == expect, response.content
    return response.json()


def described(who, recording, **metadata):
    assert who.ask("patch", f"recordings/{recording}/", metadata=metadata).status_code == 200
