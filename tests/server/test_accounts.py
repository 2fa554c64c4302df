import stat

import pytest
from django.contrib.auth import authenticate

from annotator.errors import InputError
from annotator.models import Token, User
from annotator.services import accounts
from webapp.data_folder import data_folder, secret_key

pytestmark = pytest.mark.django_db
PASSWORD = "squeaks at 70 kHz"


def test_a_token_makes_an_ordinary_account_and_is_not_stored():
    token = accounts.issue_token(username="ada")
    user = accounts.user_of_token(token)
    assert (user.username, user.is_superuser, user.has_usable_password()) == ("ada", False, False)
    assert token not in str(Token.objects.values().get())


def test_a_second_token_leaves_the_first_working():
    tokens = {accounts.issue_token(username="ada") for _ in range(2)}
    assert [accounts.user_of_token(token).username for token in tokens] == ["ada", "ada"]


def test_a_wrong_token_or_a_closed_account_is_refused(client):
    closed = accounts.issue_token(username="ada")
    User.objects.update(is_active=False)
    for token in (closed, "wrong", "ü"):
        response = client.get("/api/v1/projects/", headers={"Authorization": f"Token {token}"})
        assert response.status_code == 401


@pytest.mark.parametrize("name", ["", "  ", "two words", "x" * 151])
def test_an_impossible_user_name_is_refused(name):
    with pytest.raises(InputError, match="user name"):
        accounts.issue_token(username=name)


def test_the_setup_key_works_once():
    key = accounts.first_account_key()
    accounts.create_first_account(key=key, username="ada", password=PASSWORD)
    with pytest.raises(InputError, match="has been used"):
        accounts.create_first_account(key=key, username="eve", password=PASSWORD)
    assert accounts.first_account_key() is None


def test_a_new_setup_key_replaces_the_last():
    keys = [accounts.first_account_key() for _ in range(2)]
    assert [accounts.first_account_key_is_valid(key) for key in keys] == [False, True]


def test_a_token_before_the_first_start_does_not_lock_the_browser_out():
    token = accounts.issue_token(username="ada")
    key = accounts.first_account_key()
    accounts.create_first_account(key=key, username="ada", password=PASSWORD)
    assert authenticate(username="ada", password=PASSWORD) == accounts.user_of_token(token)


def test_a_weak_password_is_refused_without_using_up_the_key():
    key = accounts.first_account_key()
    with pytest.raises(InputError, match="too short"):
        accounts.create_first_account(key=key, username="ada", password="mouse")
    assert accounts.first_account_key_is_valid(key)
    assert not User.objects.exists()


def test_the_data_folder_is_private_and_keeps_its_own_secret(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    monkeypatch.setenv("CALLBOX_DATA", str(tmp_path))
    assert stat.S_IMODE(data_folder().stat().st_mode) == 0o700
    (other := tmp_path / "other").mkdir()
    assert secret_key(tmp_path) == secret_key(tmp_path) != secret_key(other)


def test_a_folder_that_all_users_share_is_refused_and_left_open(tmp_path, monkeypatch):
    tmp_path.chmod(0o1777)
    monkeypatch.setenv("CALLBOX_DATA", str(tmp_path))
    with pytest.raises(PermissionError, match="share"):
        data_folder()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777
