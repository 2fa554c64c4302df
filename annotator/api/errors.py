"""The one shape of every error: `detail` for people, and `fields` where fields are at fault."""

import errno
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from annotator.errors import ConflictError, InputError, ThrottledError
from classifier.errors import CallboxError


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case ValidationError():
            fields = {name: _flat(faults) for name, faults in as_serializer_error(error).items()}
            detail = " ".join(f"{name}: {faults[0]}" for name, faults in fields.items())
            return Response({"detail": detail, "fields": fields}, status=400)
        case InputError(field=field):
            return Response({"detail": str(error), "fields": {field: [str(error)]}}, status=400)
        case ConflictError():
            return Response({"detail": str(error)}, status=409)
        case ThrottledError(wait_s=wait_s):
            return Response({"detail": str(error)}, 429, headers={"Retry-After": str(wait_s)})
        case IntegrityError():  # Such as a label that was merged away during the request.
            return Response({"detail": "Somebody changed this at the same time. Try again."}, 409)
        case CallboxError() | SuspiciousOperation():
            return Response({"detail": str(error)}, status=400)
        case Http404() | ObjectDoesNotExist():
            return Response({"detail": "This doesn't exist, or isn't in your projects."}, 404)
        case OSError(errno=errno.ENAMETOOLONG):  # An upload is spooled under its extension.
            return Response({"detail": "The file's name is too long. Shorten it."}, status=400)
        case OSError(errno=errno.ENOSPC):
            return Response({"detail": "The disk of Callbox's data folder is full."}, status=507)
    return exception_handler(error, context)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        detail = "Callbox met an unexpected error. Its log has the details."
        return JsonResponse({"detail": detail}, status=500)
    return defaults.server_error(request)


def _flat(faults: Any) -> list[str]:
    """The faults of a list's or an object's members come nested."""
    if isinstance(faults, str):
        return [faults]
    members = faults.values() if isinstance(faults, dict) else faults
    return [fault for member in members for fault in _flat(member)]
