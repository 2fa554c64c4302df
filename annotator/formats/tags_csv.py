"""The CSV of clip tags, a row for each clip and species, that the command and the server write."""

from collections.abc import Iterable, Iterator

from classifier.calls import Clip

TAG_COLUMNS = ("file", "start_s", "end_s", "label", "score", "present")


def tag_rows(file: str, clips: Iterable[Clip]) -> Iterator[dict[str, object]]:
    for clip in clips:
        for tag in clip.tags:
            cells = (file, clip.start_s, clip.end_s, tag.label, tag.score, int(tag.present))
            yield dict(zip(TAG_COLUMNS, cells, strict=True))
