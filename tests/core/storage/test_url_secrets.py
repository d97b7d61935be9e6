"""No form of a URL's secret is shown or stored."""

import http.server
import io
import threading
import traceback
import zipfile
from pathlib import Path

import pytest

import mrcore as mr
from mrcore.stores.url_secrets import redact
from mrpatterns import cli
from mrpatterns.meta import Workflow

FORMS = [
    "http://{host}/{name}?SECRET",
    "http://{host}/{name}?by=O'Neil&sig=SECRET",
    'http://{host}/{name}?q="a b"&to=ann@example.org&sig=a/SECRET.x',
    "http://{host}/{name}#token=SECRET",
    "http://{host}/{name};jsessionid=SECRET",
    "http://ann:SECRET@{host}/{name}",
    "http://SECRET@{host}/{name}",
    "simplecache::http://{host}/{name}?sig=SECRET",
    "zip://{name}::http://{host}/{name}.zip?sig=SECRET",
    "zip://{name}::http://ann:SECRET@{host}/{name}.zip",
]
FILES = {"good.csv": b"n\n1\n2\n", "bad.csv": b"n,m\n1,2\n1,2,3\n", "bad.parquet": b"PAR1"}


class Files(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = next((name for name in FILES if self.path.startswith(f"/{name}")), None)
        if name is None:
            return self.send_error(403 if "denied" in self.path else 404)
        content = FILES[name]
        if ".zip" in self.path:
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                archive.writestr(zipfile.ZipInfo(name), content)
            content = packed.getvalue()
        first, _, last = self.headers.get("Range", "bytes=0-")[6:].partition("-")
        part = content[int(first) : int(last or len(content)) + 1]
        self.send_response(206 if "Range" in self.headers else 200)
        self.send_header("Content-Length", str(len(part)))
        self.send_header("ETag", "1")
        self.end_headers()
        return self.wfile.write(part if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def host():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=FORMS)
def url(request, host, tmp_path, monkeypatch, capsys, caplog):
    """Makes a file's URL. Afterwards, nothing that was printed, logged or stored has the secret."""
    monkeypatch.chdir(tmp_path)
    with mr.Engine(backend="inline", attempts=1):
        yield lambda name: request.param.format(host=host, name=name)
    logged = [record.getMessage() for record in caplog.get_records("call")]
    stored = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
    for text in [*capsys.readouterr(), *logged, *stored, *Path().rglob("*")]:
        assert "SECRET" not in str(text)


def show_failure(action, *arguments):
    with pytest.raises((mr.Error, ValueError, TypeError)) as caught:
        action(*arguments)
    print(*traceback.format_exception(caught.value), repr(caught.value), vars(caught.value))


def test_no_failure_shows_the_secret(url):
    for name in "denied.csv", "absent.csv", "denied", "bad.csv", "bad.parquet":
        show_failure(lambda url: mr.read(url).collect(), url(name))
    show_failure(mr.read, url("good.csv"), "delta")
    show_failure(mr.read(url("good.csv")).map(lambda record: 1 / 0).collect)
    show_failure(mr.from_records([{"n": 1}]).write, url("denied.csv"))
    show_failure(mr.from_records([{"n": 1}]).write, url("denied.html"))
    show_failure(Workflow, url("denied"))


def test_no_view_or_stored_file_has_the_secret(url):
    data = mr.read(url("good.csv"), filename="file")
    run = mr.Engine.current().run(data, data.sink("out"), checkpoint="kept")
    assert [record["n"] for record in run.outputs[0]] == [1, 2]
    print(data, data.explain(), data._repr_html_(), run, run._repr_html_(), data.collect())
    mr.read(url("bad.csv"), on_error="skip").collect()
    flow = Workflow("flow")
    flow.step("parts", data.sink("parts", "jsonl"))
    flow.step("table", data.sink("table", "delta"))
    print(flow.run())


def test_the_command_does_not_show_the_secret(url):
    denied, good = url("denied.csv"), url("good.csv")
    script = "a = LOAD '{}'; STORE a INTO 'o';".format(denied.replace("'", "\\'"))
    commands = [
        ["head", denied],
        ["schema", denied],
        ["convert", good, denied],
        ["convert", good, "out.csv", denied],
        ["run", "count", denied],
        ["streaming", "-input", denied, "-output", "o", "-mapper", "cat"],
        ["pig", "-e", script],
    ]
    for command in commands:
        assert cli.main(command) != 0, command


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at s3://key:/SE+CRET@bucket/a: no", "at s3://***@bucket/a: no"),
        ("(ftp://ann:S?E#C@R/ET@host/a)", "(ftp://***@host/a)"),
        ("url='HTTPS://host/a?x=O'Neil S', and 'b'", "url='HTTPS://host/a?***', and 'b'"),
        ("s3://a/b,s3://key:SECRET@c/d", "s3://a/b,s3://***@c/d"),
        ("'s3://a/b or s3://key:SECRET@c'", "'s3://a/b or s3://***@c'"),
        ("abfs://c/a.csv?sv=1&sig=SECRET.", "abfs://c/a.csv?***."),
        ("s3://a/part-?.csv, s3://a/?/day=1 and hdfs://host:8020/ann@example.org/c#", None),
        ("Is it http://[::1]:80/@ann? Yes.", None),
    ],
)
def test_text_loses_its_secrets_and_nothing_else(text, shown):
    assert redact(text) == (shown or text)
