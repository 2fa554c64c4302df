"""Downloads, unpacked."""

import io
import zipfile


def fetch(scientist, address):
    response = scientist.client.get(f"/api/v1/projects/{scientist.project}/{address}")
    assert response.status_code == 200, response.content
    return response.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
