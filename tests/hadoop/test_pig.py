"""Our scripts give the same output here as on Apache Pig, which is also what was recorded."""

import pytest

from mrcore import plan
from mrpatterns import pig
from tests.hadoop.apache_pig import ApachePig
from tests.patterns.pig import recorded


@pytest.fixture(scope="module")
def apache_pig(tmp_path_factory):
    with ApachePig(tmp_path_factory.mktemp("pig"), recorded.DATA) as running:
        yield running


@pytest.mark.parametrize("script", recorded.SCRIPTS, ids=lambda path: path.stem)
def test_a_script_gives_what_pig_gives(script, apache_pig, tmp_path):
    theirs = recorded.comparable(apache_pig.outputs(script))
    assert recorded.ours(script, tmp_path) == theirs
    assert recorded.expected(script) == theirs


def test_a_script_loads_stores_and_removes_on_hdfs(hdfs_dir, capsys):
    script = """
    fs -put $ratings $folder/ratings.csv
    ratings = LOAD '$folder/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray);
    STORE (FILTER ratings BY beer > 3) INTO '$folder/out' USING PigStorage(',', '-schema');
    mv $folder/out $folder/kept
    cat $folder/kept/part*
    rm $folder/ratings.csv"""
    pig.run(script, {"folder": hdfs_dir, "ratings": recorded.DATA / "ratings.csv"})
    assert capsys.readouterr().out == "9,dee\n"
    kept = pig.relations("kept = LOAD '$folder/kept' USING PigStorage(',');", {"folder": hdfs_dir})
    assert kept["kept"].collect() == [{"beer": 9, "who": "dee"}]
    assert plan.Location.of(hdfs_dir).names() == ["kept/"]
