import subprocess
import sys

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"


def test_schemathesis_finds_no_fault(server, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--checks", f"{CHECKS},response_schema_conformance", "--seed", "1"]
    command += ["--phases", "examples,fuzzing", "--max-examples", "15"]
    command += ["--suppress-health-check", "all", "--request-timeout", "120"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_reference_page_lists_every_operation(client):
    page = client.get("/docs").text
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        assert all(f"{method.upper()} {path}" in page for method in operations)
