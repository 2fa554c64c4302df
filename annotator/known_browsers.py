"""A cookie for a browser that has signed in, so that others' wrong guesses can't lock it out.

It opens nothing by itself, and is void once the password changes.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from annotator.models import User
from annotator.services.keys import new_key

_LIFETIME = timedelta(days=365)


def remember(response: HttpResponseBase, user: User) -> None:
    response.set_signed_cookie(
        _cookie(user),
        new_key(),
        salt=user.get_session_auth_hash(),
        max_age=_LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def recognise(request: HttpRequest, username: str) -> str | None:
    """This browser's mark, if it has signed in under that name."""
    user = User.objects.filter(username=username).first()
    if user is None:
        return None
    salt = user.get_session_auth_hash()
    return request.get_signed_cookie(_cookie(user), None, salt=salt, max_age=_LIFETIME)


def _cookie(user: User) -> str:
    return f"callbox_known_{user.pk}"  # People share a lab's computers.
