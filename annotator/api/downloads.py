"""Files that are sent as they are made."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

_MAX_NAME_LENGTH = 60


def download(
    chunks: Iterator[bytes], *, title: str, ending: str, media_type: str
) -> StreamingHttpResponse:
    """Only letters, digits and hyphens of a user's title reach the header."""
    name = slugify(title, allow_unicode=True)[:_MAX_NAME_LENGTH] or "project"
    headers = {"Content-Disposition": content_disposition_header(True, name + ending)}
    return StreamingHttpResponse(chunks, content_type=media_type, headers=headers)
