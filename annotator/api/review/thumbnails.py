from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotator.api.base import ApiView
from annotator.services import thumbnails
from annotator.services.access import annotations_of, clips_of

_gives_png = extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})


class CallThumbnail(ApiView):
    @_gives_png
    def get(self, request: Request, pk: int) -> HttpResponse:
        call = annotations_of(self.user).select_related("recording__project").get(pk=pk)
        return _picture(thumbnails.of_call(call))


class ClipThumbnail(ApiView):
    @_gives_png
    def get(self, request: Request, pk: int) -> HttpResponse:
        clip = clips_of(self.user).select_related("recording__project", "provenance").get(pk=pk)
        return _picture(thumbnails.of_clip(clip))


def _picture(png: bytes) -> HttpResponse:
    return HttpResponse(png, "image/png", headers={"Cache-Control": "private, max-age=86400"})
