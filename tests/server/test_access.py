"""Every route is walked, as found in the URLconf, so that a new one can't be left open."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotator.models import Annotation, Job, Project, Recording
from tests.support.lab import Scientist

PUBLIC = {"login/", "logout/", "setup/<str:key>/"}
METHODS = ("get", "post", "put", "patch", "delete")
CHANGE = {"name": "Taken", "label": "flat", "start_s": 0.1, "end_s": 0.2}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def stored():
    return [list(model.objects.values()) for model in (Project, Recording, Annotation, Job)]


@pytest.fixture
def paths(ada, recording):
    """For each route that needs a login, a path to something of Ada's."""
    ids = {
        "projects": ada.project,
        "recordings": recording,
        "annotations": ada.calls(recording)[0]["id"],
    }

    def path(route):
        owned = re.sub(r"(\w+)/<int:pk>", lambda found: f"{found[1]}/{ids[found[1]]}", route)
        return "/" + re.sub(r"<[^>]+>", "0", owned)

    return {route: path(route) for route in routes(get_resolver()) if route not in PUBLIC}


def ask_everything(client, paths):
    before = stored()
    answers = {
        (method, path): getattr(client, method)(path, CHANGE, content_type="application/json")
        for path in paths
        for method in METHODS
    }
    assert stored() == before
    return answers


def test_no_route_answers_without_a_login(client, paths):
    for (method, path), response in ask_everything(client, paths.values()).items():
        if path.startswith("/api/"):
            assert response.status_code == 401, (method, path)
        else:
            assert response.headers.get("Location", "").startswith("/login/"), (method, path)


def test_no_route_shows_an_outsider_that_something_exists(ada, client, paths):
    owned = [path for route, path in paths.items() if "<" in route]
    client.force_login(Scientist("eve").user)
    for asked, response in ask_everything(client, owned).items():
        assert response.status_code in (404, 405), asked
    client.force_login(ada.user)
    assert [path for path in owned if client.get(path).status_code == 404] == []


def test_an_outsider_lists_only_their_own_projects(ada, client):
    ada.ask("patch", f"projects/{ada.project}/", name="Unpublished")
    client.force_login(Scientist("eve").user)
    for path in ("/", "/api/v1/projects/"):
        assert b"Pups" in client.get(path).content
        assert b"Unpublished" not in client.get(path).content


def test_a_session_can_write_only_with_the_csrf_token(ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ada.user)
    assert browser.delete(f"/api/v1/projects/{ada.project}/").status_code == 403


def test_only_local_host_names_are_answered(client, db):
    assert client.get("/login/", headers={"Host": "localhost:8000"}).status_code == 200
    assert client.get("/login/", headers={"Host": "callbox.invalid"}).status_code == 400


def test_pages_may_load_only_their_own_scripts(client, db):
    assert "default-src 'self';" in client.get("/login/").headers["Content-Security-Policy"]
