"""Guards that apply to every request."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.template.defaultfilters import filesizeformat
from django.utils.deprecation import MiddlewareMixin

from annotator.services import roles

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "style-src-attr 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def limit_body_size(get_response: Handler) -> Handler:
    """Refuse a body by its stated length, before any of it is parsed."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_upload = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            what = "an upload" if is_upload else "a request that isn't a multipart upload"
            detail = f"This is too large: the limit for {what} is {filesizeformat(limit)}."
            return JsonResponse({"detail": detail}, status=413)
        return get_response(request)

    return middleware


class PageRoles(MiddlewareMixin):
    """Checks the role for a page, and gives it to the templates as `request.role`."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> None:
        # The API's views find their caller later, and then make the same check.
        if getattr(view, "login_required", True):
            role = roles.authorize(request, getattr(view, "view_class", view))
            request.role = role  # type: ignore[attr-defined]
