"""The spectrogram of one recording, where its calls are corrected and its clips are tagged."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from annotator.services import access


@require_safe
def recording(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(access.recordings_of(request.user), pk=pk)
    # Unsaved edits wait in the browser under this name. An id alone could also be that of another
    # installation's recording, once served from the same address.
    outbox = f"callbox:{request.user.pk}:{pk}:{shown.sha256}:"
    playable = shown.project.recordings.filter(duration_s__gt=0).values("id", "duration_s")
    page = {
        "id": pk,
        "projectId": shown.project_id,
        "outbox": outbox,
        "blind": {"1": 1, "2": 2}.get(request.GET.get("blind", ""), 0),
        "previous": playable.filter(pk__lt=pk).order_by("pk").last(),
        "next": playable.filter(pk__gt=pk).order_by("pk").first(),
    }
    context = {"recording": shown, "project": shown.project, "page": page}
    return render(request, "recording.html", context)
