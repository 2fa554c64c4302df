"""What the OpenAPI schema says of every operation."""

import re
from typing import Any

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class Error(serializers.Serializer[None]):
    detail = serializers.CharField(help_text="For people.")
    # A serializer's own `fields` is no obstacle: declared fields are moved out of the class.
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="The faults of each field, where fields are at fault.",
    )


class HashedTokenScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "annotator.api.authentication.HashedTokenAuthentication"
    name = "token"
    priority = 0


class Operation(AutoSchema):
    def get_operation_id(self) -> str:
        """Such as `get_projects_id_labels`, which no two operations can share."""
        words = re.findall(r"\w+", self.path.removeprefix("/api/v1/"))
        return "_".join([self.method.lower(), *words])

    def get_summary(self) -> str | None:
        return "For owners" if self.method in getattr(self.view, "owner_methods", ()) else None

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            schema = self.resolve_serializer(Error, "response").ref
            content = {"application/json": {"schema": schema}}
            operation["responses"]["default"] = {"description": "An error", "content": content}
        return operation
