import io
import tracemalloc

from webapp.batch.output import PendingRows


def test_a_long_recordings_rows_wait_on_disk_and_come_back_in_order(tmp_path):
    pending, name = PendingRows(["file", "count"], tmp_path), "x" * 1000
    tracemalloc.start()
    pending.add({"file": name, "count": count} for count in range(10_100))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    table = io.StringIO(newline="")
    pending.move_to(table)
    assert held < 1_000_000
    assert table.getvalue().splitlines() == [f"{name},{count}" for count in range(10_100)]
