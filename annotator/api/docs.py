"""The OpenAPI schema, and a page that browses it with no help from the internet."""

from functools import cache
from typing import Any

from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView


@cache
def openapi_schema() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


class Schema(ApiView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(openapi_schema())


urlpatterns = [
    path("schema/", Schema.as_view()),
    path("docs/", TemplateView.as_view(template_name="api_docs.html"), name="api-docs"),
]
