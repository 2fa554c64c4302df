"""Members, invitations, resets, tokens and the limits on guessing passwords."""

from datetime import timedelta

import pytest
from django.contrib.auth import authenticate
from django.db.models import F
from django.test import Client

from annotator.errors import InputError
from annotator.models import Token, User
from annotator.models.teams import FailedGuess, Invitation, PasswordReset
from annotator.services import accounts, resets, throttle
from tests.support.lab import Scientist
from tests.support.routes import admit, colleague, invitation_key, key_of

PASSWORD = "squeaks at 70 kHz"
NEW = {"password": "croaks at dusk", "repeated": "croaks at dusk"}


@pytest.fixture
def ada(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # For speed.
    ada = Scientist("ada")
    accounts.set_password(user=ada.user, password=PASSWORD)
    return ada


def age(model, time):
    model.objects.update(expires_at=F("expires_at") - time)


def roles(owner):
    members = owner.get(f"projects/{owner.project}/members/")["results"]
    return {member["user"]: member["role"] for member in members}


def reset(owner, member):
    return owner.ask("post", f"members/{member}/reset/")


def sign_in(password, browser=None, *, name="ada", address="127.0.0.1"):
    form = {"username": name, "password": password}
    return (browser or Client()).post("/login/", form, REMOTE_ADDR=address).status_code


def test_an_invitation_works_once_and_is_not_stored(ada):
    key = invitation_key(ada, "viewer")
    assert key not in str(Invitation.objects.values().get())
    assert Client().get(f"/join/{key}/").status_code == 200
    assert Client().post(f"/join/{key}/", {"username": "bo", **NEW}).status_code == 302
    assert Client().post(f"/join/{key}/", {"username": "eve", **NEW}).status_code == 404
    assert roles(ada) == {"ada": "owner", "bo": "viewer"}
    assert User.objects.count() == 2


def test_an_invitation_ends_when_it_expires_or_is_replaced_or_withdrawn(ada):
    eve = Scientist("eve")
    expired = invitation_key(ada, name="Al")
    age(Invitation, timedelta(days=7))
    replaced, withdrawn = (invitation_key(ada, name="Bo") for _ in range(2))
    [listed] = ada.get(f"projects/{ada.project}/invitations/")["results"]
    ada.ask("delete", f"invitations/{listed['id']}/")
    for key in (expired, replaced, withdrawn):
        assert eve.ask("post", "invitations/accept/", key=key).status_code == 400


@pytest.mark.parametrize("method", ["patch", "delete"])
def test_a_former_owner_cannot_come_back_through_their_own_invitation(ada, method):
    bo = colleague(ada, "bo", "owner")
    key = invitation_key(bo, "owner")
    ada.ask(method, f"members/{bo.member}/", role="viewer")
    assert Client().get(f"/join/{key}/").status_code == 404


@pytest.mark.parametrize("name", ["ada", "ADA", "scripted"])
def test_an_invitation_never_takes_over_an_existing_name(ada, name):
    accounts.issue_token(username="scripted")
    key = invitation_key(ada)
    assert b"is taken" in Client().post(f"/join/{key}/", {"username": name, **NEW}).content
    assert authenticate(username=name, password=NEW["password"]) is None
    assert Invitation.objects.exists()


def test_a_member_who_tries_an_invitation_keeps_their_role_and_leaves_it_unused(ada):
    admit(ada, ada, "viewer")
    assert (roles(ada), Invitation.objects.count()) == ({"ada": "owner"}, 1)


def test_a_project_always_keeps_an_owner(ada):
    bo = colleague(ada, "bo", "viewer")
    me = ada.get(f"projects/{ada.project}/members/?role=owner")["results"][0]["id"]
    leaving = f"projects/{ada.project}/members/me/"
    for method, path in [("patch", f"members/{me}/"), ("delete", f"members/{me}/")]:
        assert ada.ask(method, path, role="annotator").status_code == 409
    assert ada.ask("delete", leaving).status_code == 409
    ada.ask("patch", f"members/{bo.member}/", role="owner")
    assert ada.ask("delete", leaving).status_code == 204
    assert (roles(bo), ada.get("projects/")["count"]) == ({"bo": "owner"}, 0)


def test_projects_carry_the_callers_role_and_a_viewer_may_leave(ada):
    bo = Scientist("bo")
    admit(ada, bo, "viewer")
    assert [each["role"] for each in bo.get("projects/")["results"]] == ["viewer", "owner"]
    assert [each["id"] for each in bo.get("projects/?role=viewer")["results"]] == [ada.project]
    assert bo.ask("delete", f"projects/{ada.project}/members/me/").status_code == 204
    assert roles(ada) == {"ada": "owner"}


def test_a_list_is_filtered_and_paged_and_a_misspelt_filter_is_refused(ada):
    for name in ("bo", "cy"):
        colleague(ada, name, "viewer")
    path = f"projects/{ada.project}/members/"
    second = ada.get(f"{path}?role=viewer&page_size=1&page=2")
    assert (second["count"], [each["user"] for each in second["results"]]) == (2, ["cy"])
    assert ada.ask("get", f"{path}?rôle=viewer").status_code == 400


def test_a_reset_works_once_and_ends_sessions_and_tokens(ada):
    bo, browser = colleague(ada, "bo", "annotator"), Client()
    browser.force_login(bo.user)
    replaced, key = (key_of(reset(ada, bo.member)) for _ in range(2))
    assert key not in str(PasswordReset.objects.values().get())
    answers = [Client().post(f"/reset/{each}/", NEW).status_code for each in (replaced, key, key)]
    assert answers == [404, 302, 404]
    assert authenticate(username="bo", password=NEW["password"]) == bo.user
    assert bo.ask("get", "projects/").status_code == 401
    assert browser.get("/api/v1/projects/").status_code == 401


def test_a_reset_expires(ada):
    key = resets.create_reset_by_name("ada")
    age(PasswordReset, timedelta(hours=24))
    assert Client().post(f"/reset/{key}/", NEW).status_code == 404
    with pytest.raises(InputError, match="no account"):
        resets.create_reset_by_name("nobody")


def test_owning_one_project_cannot_take_over_an_account_that_reaches_another(ada):
    eve = Scientist("eve")
    assert reset(eve, admit(eve, ada, "viewer")).status_code == 403
    bo = colleague(ada, "bo", "annotator")
    admit(ada, eve, "viewer")  # Seeing Bo's other project isn't owning it.
    assert reset(eve, admit(eve, bo, "viewer")).status_code == 403
    members = eve.get(f"projects/{eve.project}/members/")["results"]
    assert [member["resettable"] for member in members] == [False] * 3
    assert reset(eve, members[0]["id"]).status_code == 403  # Her own.


def test_a_reset_link_dies_once_the_account_reaches_beyond_its_maker(ada):
    eve = Scientist("eve")
    bo, cy = (colleague(eve, name, "viewer") for name in ("bo", "cy"))
    keys = [key_of(reset(eve, each.member)) for each in (bo, cy)]
    admit(ada, bo, "viewer")
    eve.ask("delete", f"members/{cy.member}/")
    assert [Client().post(f"/reset/{key}/", NEW).status_code for key in keys] == [404, 404]


def test_a_named_token_is_shown_once_and_can_be_revoked_alone(ada):
    made = ada.ask("post", "tokens/", name="laptop").json()
    assert ada.ask("post", "tokens/", name="laptop").status_code == 409
    assert made["key"] not in f"{ada.get('tokens/')} {list(Token.objects.values())}"
    assert accounts.user_of_token(made["key"]) == ada.user
    assert ada.ask("delete", f"tokens/{made['id']}/").status_code == 204
    assert accounts.user_of_token(made["key"]) is None
    assert ada.get("tokens/")["count"] == 1


def test_changing_the_password_takes_the_old_one_and_signs_only_other_browsers_out(ada):
    here, there = Client(), Client()
    assert [sign_in(PASSWORD, browser) for browser in (here, there)] == [302, 302]
    for current, password, status in [
        ("wrong", "croaks at dusk", 400),
        (PASSWORD, "short", 400),
        (PASSWORD, "croaks at dusk", 204),
    ]:
        form = {"current": current, "password": password}
        assert here.post("/api/v1/account/password/", form).status_code == status
    assert [browser.get("/account/").status_code for browser in (here, there)] == [200, 302]


def test_a_token_gives_no_way_to_guess_the_password(ada):
    for current in ["wrong"] * throttle.GUESSES + [PASSWORD]:
        response = ada.ask("post", "account/password/", current=current, password="croaks at dusk")
    assert (response.status_code, int(response["Retry-After"]) > 500) == (429, True)


def test_guessing_is_stopped_for_a_while_and_never_in_a_browser_that_has_signed_in(ada):
    own = Client()
    sign_in(PASSWORD, own)
    own.post("/logout/")
    assert [sign_in("wrong") for _ in range(15)] == [200] * 10 + [429] * 5
    assert sign_in(PASSWORD) == 429
    assert sign_in(PASSWORD, own) == sign_in(PASSWORD, address="192.0.2.1") == 302
    age(FailedGuess, throttle.WINDOW)
    assert sign_in(PASSWORD) == 302


def test_guessing_from_many_addresses_or_at_many_names_is_stopped_too(ada):
    assert [sign_in("wrong", address=f"192.0.2.{at}") for at in range(51)][-2:] == [200, 429]
    assert [sign_in("wrong", name=f"nobody{at}") for at in range(101)][-2:] == [200, 429]
    assert "nobody" not in str(list(FailedGuess.objects.values()))
