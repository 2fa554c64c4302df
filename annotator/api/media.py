"""Spectrogram tiles and audible clips. docs/browser.md describes their formats."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.exceptions import APIException, NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.models import Recording
from annotator.services import access, media
from classifier.audio import tiles
from classifier.audio.playback import MAX_CLIP_S, MAX_SOURCE_SAMPLES
from classifier.calls import Segment

_TILE_CACHING = "private, max-age=86400"


class NotPrepared(APIException):
    status_code = status.HTTP_409_CONFLICT
    default_detail = "Zoom in: this long recording can be seen whole once it has been analysed."


class ChannelQuery(serializers.Serializer[Any]):
    channel = serializers.IntegerField(min_value=1, default=1)


class ClipQuery(ChannelQuery):
    start_s = serializers.FloatField(min_value=0)
    end_s = serializers.FloatField(min_value=0)
    low_hz = serializers.FloatField(min_value=0, default=None)
    high_hz = serializers.FloatField(min_value=0, default=None)
    slowdown = serializers.FloatField(min_value=1, max_value=100, default=1)


@api_view(["GET"])
def grid(request: Request, pk: int) -> Response:
    """Where a recording's tiles lie in seconds and hertz, and what their greys mean."""
    recording = _recording(request, pk)
    with media.open_spectrogram(recording) as spectrogram:
        stft = spectrogram.stft
        return Response(
            {
                "duration_s": spectrogram.audio.duration_s,
                "sample_rate_hz": stft.sample_rate_hz,
                "channels": spectrogram.audio.channels,
                "frames": spectrogram.frames,
                "frame_s": stft.frame_s,
                "bins": stft.bins,
                "bin_hz": stft.bin_hz,
                "levels": spectrogram.levels,
                "tile_columns": spectrogram.tile_columns,
                "noise_grey": tiles.NOISE_GREY,
                "db_per_grey": tiles.DB_PER_GREY,
                "max_clip_s": MAX_CLIP_S,
                "max_source_s": MAX_SOURCE_SAMPLES / stft.sample_rate_hz,
                "revision": f"{recording.sha256[:16]}-{stft.size}-{stft.hop}",
            }
        )


@api_view(["GET"])
def tile(request: Request, pk: int, level: int, index: int) -> HttpResponse:
    recording = _recording(request, pk)
    with media.open_spectrogram(recording, **_query(ChannelQuery, request)) as spectrogram:
        if index >= spectrogram.tile_count(level):
            raise NotFound("The recording has no such tile.")
        if media.must_wait(spectrogram, level=level):
            raise NotPrepared
        greys = spectrogram.tile(level, index)
    return HttpResponse(
        greys.tobytes(), "application/octet-stream", headers={"Cache-Control": _TILE_CACHING}
    )


@api_view(["GET"])
def clip(request: Request, pk: int) -> HttpResponse:
    recording = _recording(request, pk)
    query = _query(ClipQuery, request)
    slowdown = query.pop("slowdown")
    wav = media.clip(recording, Segment(**query), slowdown=slowdown)
    return HttpResponse(wav, "audio/wav", headers={"Cache-Control": "private, no-cache"})


def _recording(request: Request, pk: int) -> Recording:
    return get_object_or_404(access.recordings_of(request.user), pk=pk)


def _query(form: type[ChannelQuery], request: Request) -> dict[str, Any]:
    query = form(data=request.query_params)
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)


urlpatterns = [
    path("recordings/<int:pk>/spectrogram/", grid),
    path("recordings/<int:pk>/spectrogram/<int:level>/<int:index>/", tile),
    path("recordings/<int:pk>/clip.wav", clip),
]
