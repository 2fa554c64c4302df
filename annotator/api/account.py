"""The caller's own password and tokens."""

from django.contrib.auth import update_session_auth_hash
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import known_browsers
from annotator.api.base import ApiView
from annotator.models import Token, User
from annotator.services import accounts


class AccountSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ("id", "username")


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ("id", "name", "created_at")


class TokenKey(TokenSerializer):
    key = serializers.SerializerMethodField(help_text="Shown only now.")

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "key")  # type: ignore[assignment]

    def get_key(self, token: Token) -> str:
        return str(self.context["key"])


class NewToken(serializers.Serializer[None]):
    name = serializers.CharField(max_length=100)


class PasswordChange(serializers.Serializer[None]):
    current = serializers.CharField(trim_whitespace=False)
    password = serializers.CharField(trim_whitespace=False)


class Account(ApiView):
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        return self.one(self.user)


class Password(ApiView):
    @extend_schema(request=PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        """Signs other browsers out. Tokens go on working."""
        accounts.change_password(user=self.user, **self.valid(PasswordChange))
        response = Response(status=204)
        if request.session.session_key:
            update_session_auth_hash(request, self.user)
            known_browsers.remember(response, self.user)
        return response


class TokenList(ApiView):
    serializer_class = TokenSerializer

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.user.tokens.all())

    @extend_schema(request=NewToken, responses={201: TokenKey})
    def post(self, request: Request) -> Response:
        """A name that you have used gives 409."""
        token, key = accounts.create_token(user=self.user, **self.valid(NewToken))
        return Response(TokenKey(token, context={"key": key}).data, status=201)


class TokenDetail(ApiView):
    outside_projects = True
    serializer_class = TokenSerializer

    def delete(self, request: Request, pk: int) -> Response:
        self.user.tokens.get(pk=pk).delete()
        return Response(status=204)


urlpatterns = [
    path("account/", Account.as_view()),
    path("account/password/", Password.as_view()),
    path("tokens/", TokenList.as_view()),
    path("tokens/<int:pk>/", TokenDetail.as_view()),
]
