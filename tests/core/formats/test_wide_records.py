"""A batch of wide records is sized by its cells: dense ones share one, and sparse ones are cut."""

import json

import pytest

from mrcore.engine.attempt import Attempt
from mrcore.formats.reading import open_source

FORMS = {
    "jsonl": ("{}", lambda record: json.dumps(record) + "\n", {}),
    "json": ("[{}{{}}]", lambda record: json.dumps(record) + ",\n", {}),
    "rows": (
        "<a>{}</a>",
        lambda record: "<row " + " ".join(f'{k}="{v}"' for k, v in record.items()) + "/>",
        {},
    ),
    "xml": (
        "<a>{}</a>",
        lambda record: "<b>" + "".join(f"<{k}>{v}</{k}>" for k, v in record.items()) + "</b>",
        {"row": "b"},
    ),
}


def batches_of(tmp_path, form, records):
    frame, written, options = FORMS[form]
    (tmp_path / "a").write_text(frame.format("".join(map(written, records))))
    source = open_source(tmp_path / "a", format=form, **options)
    (split,) = source.splits(1 << 30)
    with Attempt(memory=16 << 20).running():
        return list(source.settle([source.survey(split)]).read(split, None))


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_dense_records_share_a_batch(tmp_path, form):
    records = [{f"f{n}": row for n in range(1000)} for row in range(40)]
    (batch,) = batches_of(tmp_path, form, records)
    assert batch.to_pylist()[:40] == records


@pytest.mark.slow
@pytest.mark.parametrize("form", ["jsonl", "json", "xml"])
def test_sparse_records_come_in_batches_of_bounded_size(tmp_path, form):
    batches = batches_of(tmp_path, form, [{f"f{n % 500}": n} for n in range(5000)])
    assert max(batch.nbytes for batch in batches) < 9 << 20
    values = [value for batch in batches for value in batch["f7"].to_pylist()]
    assert values[:5000] == [n if n % 500 == 7 else None for n in range(5000)]
