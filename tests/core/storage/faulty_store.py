"""A server on 127.0.0.1 that speaks enough HTTP and S3 for the tests, and fails when told to."""

import contextlib
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

BUCKET = "/data/"


class Store(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.objects, self.headers, self.sent = {}, {}, 0
        self.fault = lambda verb, key: None
        """Gives a status, an S3 error's code, "cut" or "silence". The verb may be LIST or RANGE."""
        self.checks_conditions, self.requests = False, []

    @property
    def s3_options(self):
        return {
            "key": "DUMMYKEY",
            "secret": "dummysecret",
            "endpoint_url": self.url,
            "client_kwargs": {"region_name": "us-east-1"},
            "config_kwargs": {"retries": {"total_max_attempts": 1}},
        }

    def handle_error(self, request, address):
        """A client may hang up."""


@contextlib.contextmanager
def serving():
    with Store() as store:
        threading.Thread(target=store.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield store
        finally:
            store.shutdown()


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def log_message(self, *_):
        pass

    def answer(self):
        address, objects = urlsplit(self.path), self.server.objects
        key, query = unquote(address.path).removeprefix(BUCKET), parse_qs(address.query, True)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        verb = (
            "LIST" if "list-type" in query else "RANGE" if self.headers["Range"] else self.command
        )
        self.trouble = self.server.fault(verb, key)
        self.server.requests.append((verb, key, self.headers))
        if verb == "PUT" and self.server.checks_conditions and not self.is_as_expected(key):
            self.trouble = 412
        if self.trouble not in (None, "cut", "silence"):
            status = self.trouble if isinstance(self.trouble, int) else 400
            error = f"<Error><Code>{self.trouble}</Code><Message>No.</Message></Error>"
            self.send(status, error.encode())
        elif verb == "LIST":
            self.send(200, self.listing(query["prefix"][0], query.get("delimiter") == ["/"]))
        elif verb == "PUT":
            objects[key] = body
            self.send(200, b"", {"ETag": tag(body)})
        elif verb == "POST":
            self.send(200, self.deleting(re.findall("<Key>(.*?)</Key>", body.decode())))
        elif verb == "DELETE":
            objects.pop(key, None)
            self.send(204, b"")
        elif key not in objects:
            self.send(404, b"<Error><Code>NoSuchKey</Code></Error>")
        else:
            content, headers = objects[key], {"ETag": tag(objects[key])} | self.server.headers
            if verb == "RANGE":
                first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"]).groups()
                content = content[int(first) : int(last) + 1 if last else None]
                end = int(first) + len(content) - 1
                headers["Content-Range"] = f"bytes {first}-{end}/{len(objects[key])}"
            self.send(206 if verb == "RANGE" else 200, content, headers)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer

    def is_as_expected(self, key):
        if (content := self.server.objects.get(key)) is None:
            return not self.headers["If-Match"]
        return not self.headers["If-None-Match"] and self.headers["If-Match"] in (
            None,
            tag(content),
        )

    def send(self, status, content, headers=()):
        if self.trouble == "silence":
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.close_connection = self.trouble == "cut"
            self.server.sent += len(content)
            self.wfile.write(content[: len(content) // 2] if self.trouble == "cut" else content)

    def listing(self, prefix, by_folder):
        entries = set()
        for key, content in list(self.server.objects.items()):
            folder, slash, _ = key[len(prefix) :].partition("/")
            if key.startswith(prefix) and by_folder and slash:
                entries.add(f"<CommonPrefixes><Prefix>{prefix}{folder}/</Prefix></CommonPrefixes>")
            elif key.startswith(prefix):
                about = f"<Size>{len(content)}</Size><ETag>{escape(tag(content))}</ETag>"
                about += "<LastModified>2024-05-01T12:00:00.000Z</LastModified>"
                entries.add(f"<Contents><Key>{key}</Key>{about}</Contents>")
        return f"<ListBucketResult>{''.join(sorted(entries))}</ListBucketResult>".encode()

    def deleting(self, keys):
        """As S3 does, it answers 200 and lists the keys that it refuses."""
        errors = ""
        for key in keys:
            if self.server.fault("DELETE", key):
                errors += f"<Error><Key>{key}</Key><Code>AccessDenied</Code></Error>"
            else:
                self.server.objects.pop(key, None)
        return f"<DeleteResult>{errors}</DeleteResult>".encode()


def tag(content):
    return f'"{zlib.crc32(content):x}"'
