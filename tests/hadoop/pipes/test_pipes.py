import pytest

from tests.hadoop.separate.network import run_in_namespaces


@pytest.mark.timeout(900)
def test_a_program_gives_what_it_does_under_hadoops_submitter(tmp_path):
    run_in_namespaces(["tests/hadoop/pipes/both_sides.py"], tmp_path)
