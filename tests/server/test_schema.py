"""The OpenAPI schema is whole, and no request that schemathesis makes of it gives a 500."""

import re
from contextlib import suppress

import hypothesis
import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from annotator.services.accounts import issue_token
from tests.support.routes import furnish

EXAMPLES = 5  # Of valid requests, and as many of invalid ones, for each operation.
CHECKS = [not_a_server_error, response_schema_conformance]


def test_the_schema_is_valid_and_generated_with_no_warning(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


@pytest.fixture
def forgetful_app(monkeypatch):
    """Callbox, with each request rolled back, so that a DELETE leaves the ids valid."""
    app = get_wsgi_application()

    def forget(environ, start_response):
        with transaction.atomic():
            response = app(environ, start_response)
            body = list(response)
            response.close()
            transaction.set_rollback(True)
        return body

    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return forget


def cases(operation, mode):
    drawn = []

    @hypothesis.seed(0)
    @hypothesis.settings(max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck))
    @hypothesis.given(operation.as_strategy(generation_mode=mode))
    def draw(case):
        drawn.append(case)

    with suppress(hypothesis.errors.Unsatisfiable):  # Nothing about it can be invalid.
        draw()
    return drawn


def aim(case, ids, *, whole):
    """Put real objects in the address and, if `whole`, in the fields that name objects."""
    for collection, name in re.findall(r"([\w-]+)/\{(id|\w+_id)\}", case.operation.path):
        case.path_parameters[name] = ids[collection]
    real = {
        **{"level": 0, "index": 0, "channel": 1, "start_s": 0.1, "version": 1},
        **{"label": "flat", "labels": ["flat"], "into": ids["labels"] + 1},
        **{"recording": ids["recordings"], "recordings": [ids["recordings"]]},
        **{"sample": ids["samples"], "like": ids["annotations"]},
    }
    for part in (case.path_parameters, case.query, case.body):
        if whole and isinstance(part, dict):
            part.update({name: real[name] for name in part.keys() & real.keys()})


def test_schemathesis_finds_no_server_error(ada, forgetful_app):
    ids = furnish(ada)
    headers = {"Authorization": f"Token {issue_token(username='ada')}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", forgetful_app, headers=headers)
    faults, unreached = [], []
    for operation in (result.ok() for result in schema.get_all_operations()):
        statuses = set()
        for mode in schemathesis.GenerationMode:
            for number, case in enumerate(cases(operation, mode)):
                aim(case, ids, whole=number % 2 == 0)
                response = case.call(headers=headers)
                statuses.add(response.status_code)
                try:
                    case.validate_response(response, checks=CHECKS)
                except schemathesis.errors.FailureGroup as failure:
                    faults.append(
                        f"{operation.label} {case.query} {case.body}: {failure.exceptions}"
                    )
        if statuses <= {401, 403, 404}:
            unreached.append(operation.label)
    assert not faults, "\n".join(faults)
    assert unreached == []
