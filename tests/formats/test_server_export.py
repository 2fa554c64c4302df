import io

from annotator.formats.labels_csv import read_labels
from classifier.profiles import get_profile


def test_the_servers_export_gives_peoples_labels_and_none_of_the_models(transactional_db):
    from tests.support.lab import Scientist, sweeps

    ada = Scientist("ada")
    recording = ada.analysed(sweeps())
    ada.edit(ada.calls(recording)[0], label="composite")
    export = ada.ask("get", f"recordings/{recording}/export.csv").getvalue()

    (row,), notes = read_labels(io.BytesIO(export), get_profile("mouse"))

    assert (row.file, row.labels, row.metadata) == ("pup.wav", ("composite",), {"simulated": "no"})
    assert notes == ["Left out 2 of the rows: nobody has confirmed them."]
