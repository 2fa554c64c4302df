from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.models import User
from annotator.services.accounts import user_of_token


class HashedTokenAuthentication(TokenAuthentication):
    """`Authorization: Token ...`, checked against Callbox's hashed tokens."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = user_of_token(key)
        if user is None:
            raise AuthenticationFailed("This token isn't valid. `callbox token NAME` makes one.")
        return user, None
