"""A field that a few cells turn into text can be copied. To sum, sort or compare it is an error."""

import pytest

import mrcore as mr
from mrcore import field
from mrpatterns.filtering import Distinct, TopK
from mrpatterns.joins import Join
from mrpatterns.organization import Running, TotalOrderSort, Window
from mrpatterns.summarization import Average, Count, Median, MinMaxCount, Sum, Summarize

CELLS = ["10", "9", "about 30", "200"]
OTHER = mr.from_records([{"id": n, "n": n} for n in range(4)])


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline"):
        yield


@pytest.fixture
def path(tmp_path):
    rows = (f"{n},{cell}\n" for n, cell in enumerate(CELLS))
    (tmp_path / "a.csv").write_text("id,v\n" + "".join(rows))
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    "job",
    [
        Sum("v"),
        Average("v", by="id"),
        Median("v"),
        MinMaxCount("v"),
        Summarize({"n": Count(), "range": MinMaxCount("v")}),
        TotalOrderSort("v"),
        TopK(2, "v"),
        Window({"total": Running("id", "sum")}, by="id", order_by="v"),
        Window({"most": Running("v", "max")}, order_by="id"),
        Window({"total": Running("v", "sum")}, order_by="id"),
        lambda d: d.filter(field("v") > 9),
        lambda d: d.filter(field("v") == 9),
        lambda d: d.filter((field("id") > 0) & (field("v") >= "9")),
        lambda d: d.with_fields(twice=field("v") + field("v")),
        lambda d: d.with_fields(twice=field("v") * 2),
        lambda d: d.with_fields(w=field("v").fill_null("0")).drop("v") | TotalOrderSort("w"),
        lambda d: d.rename({"v": "w"}) | MinMaxCount("w"),
        lambda d: d.filter(lambda record: True).limit(3) | TopK(1, "v"),
        lambda d: d | TotalOrderSort("id") | TopK(1, "v"),
        lambda d: d | Count(by="v") | TotalOrderSort("v"),
        lambda d: Join("id", "id")(OTHER, d) | MinMaxCount("v"),
        lambda d: Join("n", "v")(OTHER, d),
        lambda d: d.cache() | TopK(1, "v"),
    ],
)
def test_a_job_that_sums_sorts_or_compares_it_names_the_cell(path, job):
    with pytest.raises(mr.InputError, match=r"a.csv, line 4: field 'v' .*'about 30'"):
        job(mr.read(path)).collect()


def test_any_other_job_gets_the_text(path, caplog):
    dataset = mr.read(path)
    assert [record["v"] for record in dataset | TotalOrderSort("id")] == CELLS
    assert "line 4: field 'v' is mostly numbers" in caplog.text
    assert (dataset | Count(by="v")).count() == (dataset | Distinct("v")).count() == 4
    assert dataset.filter(field("v") == "about 30").count() == 1
    assert dataset.with_fields(v=field("v") + " kg").count() == 4


def test_each_way_that_the_error_names_settles_it(path):
    def top(dataset):
        return (dataset | TopK(1, "v")).collect()[0]["v"]

    assert top(mr.read(path, types={"v": str})) == "about 30"
    assert top(mr.read(path, nulls=["about 30"])) == 200
    assert top(mr.read(path).with_fields(v=field("v").cast(float, strict=False))) == 200
    assert top(mr.read(path).map(lambda record: {"v": int(record["v"].split()[-1])})) == 200


def test_a_nested_field_and_a_folder_are_doubted_too(tmp_path):
    rows = "".join(f"<r><in><v>{cell}</v></in></r>\n" for cell in CELLS)
    (tmp_path / "a.xml").write_text(f"<t>{rows}</t>")
    nested = mr.read(tmp_path / "a.xml", row="r").with_fields(w=field("in")["v"])
    with pytest.raises(mr.InputError, match=r"line 3: field 'in.v'"):
        (nested | TopK(1, "w")).collect()
    for cell in CELLS:
        (tmp_path / "out" / f"v={cell}").mkdir(parents=True)
        (tmp_path / "out" / f"v={cell}" / "a.csv").write_text("n\n1\n")
    with pytest.raises(mr.InputError, match=r"v=about 30.*mostly numbers"):
        (mr.read(tmp_path / "out") | MinMaxCount("v")).collect()
    assert (mr.read(tmp_path / "out", types={"v": str}) | MinMaxCount("v")).count() == 1


@pytest.mark.parametrize("cells", [["02134", "10001", "94110"], ["1984", "Emma", "Dune"]])
def test_a_field_that_is_text_by_nature_is_sorted_as_text(tmp_path, cells):
    (tmp_path / "a.csv").write_text("\n".join(["v", *cells]))
    assert [r["v"] for r in mr.read(tmp_path / "a.csv") | TotalOrderSort("v")] == sorted(cells)
