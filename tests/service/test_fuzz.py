"""Schemathesis, on the API and on every page and form as well."""

import pytest
import schemathesis
from fastapi import FastAPI
from hypothesis import HealthCheck, Phase, given, settings
from service.harness import hand_in, only_on
from service.marking_course import answers, write_marking_course

from grader.service.tables import TokenKind
from grader.web.app import PAGES


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_marking_course(tmp_path_factory.mktemp("fuzz"))


@only_on("postgresql")
@pytest.mark.parametrize("part", ["api", "pages"])
def test_no_request_gets_a_server_error(site, ada, part):
    described = site.app
    if part == "pages":
        described = FastAPI()
        for router in PAGES:
            described.include_router(router)
    schema = schemathesis.openapi.from_dict(described.openapi())
    schema.app = site.app
    real = {"name": "tiny", "id": hand_in(ada, answers()), "user_id": site.user("ada").id}
    site.grade()
    headers = {"Authorization": f"Bearer {site.token('teacher', TokenKind.API)}"}
    statuses = set()

    def send(case):
        response = case.call(headers=headers)
        statuses.add(response.status_code)
        assert response.status_code < 500, case.as_curl_command()

    for found in schema.get_all_operations():
        operation = found.ok()
        cases = operation.as_strategy()
        if operation.body:
            cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

        @given(cases)
        @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        def fuzz(case):
            send(case)
            # Made-up names seldom get past the first look-up.
            if named := real.keys() & (case.path_parameters or {}):
                case.path_parameters.update({name: real[name] for name in named})
                for fields in (case.query, case.body):
                    if isinstance(fields, dict) and "question" in fields:
                        fields["question"] = "Q3"
                send(case)

        fuzz()
    assert {200, 404, 422} <= statuses
