"""What the API's views share."""

from typing import Any, NoReturn, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from annotator.models import User

ModelT = TypeVar("ModelT", bound=Model)


class ApiView(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)  # The default permission refuses anyone else.

    def valid(self, form: type[BaseSerializer[Any]], *, partial: bool = False) -> dict[str, Any]:
        """The request's fields, ready to be passed to a service."""
        serializer = form(data=self.request.data, partial=partial)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def one(self, instance: Model, *, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status=status)

    def page(self, queryset: QuerySet[ModelT]) -> Response:
        page = self.paginate_queryset(queryset)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class UnknownAddress(ApiView):
    """Answers in JSON. Django's redirect for a missing slash would turn a POST into a GET."""

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotFound("The API has no such address. All but those of files end with a slash.")
