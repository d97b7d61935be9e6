"""Text that Parquet holds as a dictionary stays one on its way to a combiner, and nowhere else."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr
from mrcore import field, plan
from mrcore.arrays.kernels.hashed_groups import GroupTable
from mrcore.formats.files.splits import BATCH_BYTES
from mrpatterns.filtering import Distinct, Grep, TopK
from mrpatterns.joins import ReduceSideJoin, ReplicatedJoin
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Count, Median, MinMaxCount, Sum, Summarize, WordCount

STYLES = ["stout", None, "ale", "", "bock", "ale"]
TABLE = pa.table({"style": STYLES * 100 + STYLES[::-1] * 100, "n": range(1200)})
NAMES = mr.from_records([{"style": "ale", "m": 1}])


@pytest.fixture
def stored(tmp_path):
    pq.write_table(TABLE, tmp_path / "beers.parquet", row_group_size=600)
    return mr.read(tmp_path / "beers.parquet")


def test_a_summary_groups_by_the_codes(stored, monkeypatch):
    kinds, add = [], GroupTable.add
    monkeypatch.setattr(GroupTable, "add", lambda t, b: kinds.append(b[0].type) or add(t, b))
    with mr.Engine(backend="inline"):
        (stored.filter(field("n") > 3).select("style") | Count(by="style")).collect()
    assert pa.types.is_dictionary(kinds[0])


@pytest.mark.parametrize("memory", [None, 3000])
@pytest.mark.parametrize(
    "job",
    [
        lambda beers: beers,
        lambda beers: beers | MinMaxCount("style", by="style"),
        lambda beers: beers | Summarize({"a": Sum("n"), "b": Median("n")}, by="style"),
        lambda beers: beers | TopK(2, "style") | Count(by="n"),
        lambda beers: beers | TopK(2, "n", by="style"),
        lambda beers: beers | Distinct("style"),
        lambda beers: beers | TotalOrderSort("style"),
        lambda beers: beers | Grep("style", "o.k") | WordCount("style"),
        lambda beers: beers.filter(field("style") > "b").with_fields(up=field("style").upper()),
        lambda beers: beers.union(NAMES).rename({"style": "kind"}) | Count(by="kind"),
        lambda beers: beers.map_batches(lambda batch: {"t": [str(batch["style"].type)]}).limit(1),
        lambda beers: plan.shuffle(beers, "style", combine=lambda g: g.records[:], python=False),
        lambda beers: ReplicatedJoin("style")(beers, NAMES),
        lambda beers: ReduceSideJoin("style", how="semi")(NAMES, beers),
    ],
)
def test_every_step_gives_what_it_does_on_plain_text(stored, job, memory):
    with mr.Engine(backend="inline", memory=memory, partitions=2):
        assert job(stored).to_arrow() == job(mr.from_arrow(TABLE)).to_arrow()


def test_long_repeated_text_still_comes_in_small_batches(tmp_path):
    pq.write_table(pa.table({"text": ["x" * 2000] * 20_000}), tmp_path / "long.parquet")
    sizes = mr.read(tmp_path / "long.parquet").map_batches(lambda b: {"bytes": [b.nbytes]})
    with mr.Engine(backend="inline"):
        assert max(record["bytes"] for record in sizes) <= 1.1 * BATCH_BYTES
