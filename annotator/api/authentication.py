"""Who is calling, and whether their role allows the call."""

from typing import Any

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from annotator.models import User
from annotator.services import roles
from annotator.services.accounts import user_of_token


class HashedTokenAuthentication(TokenAuthentication):
    """`Authorization: Token ...`, checked against Callbox's hashed tokens."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = user_of_token(key)
        if user is None:
            raise AuthenticationFailed("This token isn't valid. Make one on your account page.")
        return user, None


class HasRole(IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        roles.authorize(request, view)
        return True
