"""Accounts, API tokens, and the one-time link that creates the first account."""

import hashlib
import secrets

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.errors import InputError
from annotator.models import SetupKey, Token, User


@transaction.atomic
def issue_token(*, username: str) -> str:
    """A new token, which can't be shown again. A new name gets an account with no password."""
    token = secrets.token_hex(24)
    Token.objects.create(user=_account(username), digest=_digest(token))
    return token


def user_of_token(token: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(token), is_active=True).first()


@transaction.atomic
def first_account_key() -> str | None:
    """A key that replaces any earlier one, or None once somebody can sign in."""
    SetupKey.objects.all().delete()
    if _somebody_can_sign_in():
        return None
    key = secrets.token_hex(24)
    SetupKey.objects.create(digest=_digest(key))
    return key


def first_account_key_is_valid(key: str) -> bool:
    return SetupKey.objects.filter(digest=_digest(key)).exists() and not _somebody_can_sign_in()


@transaction.atomic
def create_first_account(*, key: str, username: str, password: str) -> User:
    """Use up the key. An account that so far has only tokens gets the password."""
    if not first_account_key_is_valid(key):
        raise InputError("key", "This link has been used, or a later start has replaced it.")
    user = _account(username)
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError("password", " ".join(error.messages)) from error
    user.set_password(password)
    user.save()
    SetupKey.objects.all().delete()
    return user


def _account(username: str) -> User:
    user = User(username=User.normalize_username(username.strip()))
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError as error:
        message = "A user name has 1 to 150 letters, digits or the signs @ . + - _ and no spaces."
        raise InputError("username", message) from error
    defaults = {"password": user.password}
    return User.objects.get_or_create(username=user.username, defaults=defaults)[0]


def _somebody_can_sign_in() -> bool:
    active = User.objects.filter(is_active=True)
    return active.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def _digest(secret: str) -> str:
    # These secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
