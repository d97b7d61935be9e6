"""A word count that speaks the protocol of Hadoop Pipes, with nothing but the standard library.

Its own properties, all named `test.*`, make it partition, misbehave or show what it is told.
"""

import base64
import hmac
import os
import socket
import struct
import sys
import time

PORT = int(os.environ["mapreduce.pipes.command.port"])  # noqa: SIM112
with open(os.environ["hadoop.pipes.shared.secret.location"], "rb") as file:  # noqa: SIM112
    assert file.name == os.environ["hadoop_pipes_shared_secret_location"]  # noqa: SIM112
    SECRET = file.read()

link = socket.create_connection(("127.0.0.1", PORT)).makefile("rwb")


def number():
    (first,) = struct.unpack("b", link.read(1))
    return first if first >= 0 else int.from_bytes(link.read(-112 - first))


def string():
    return link.read(number())


def send(*fields):
    for field in fields:
        if isinstance(field, bytes):
            send(len(field))
            link.write(field)
        elif -112 <= field < 128:
            link.write(struct.pack("b", field))
        else:  # always in eight bytes, which the protocol allows
            link.write(b"\x88" + field.to_bytes(8) if field > 0 else b"\x80" + (~field).to_bytes(8))


def digest(text):
    return base64.b64encode(hmac.digest(SECRET, text, "sha1"))


def ping():
    socket.create_connection(("127.0.0.1", PORT), timeout=5).close()


def emit(key, value):
    if "test.partition" in conf:
        send(51, eval(conf["test.partition"]), key, value)
    else:
        send(50, key, value)


assert number() == 10
proof, challenge = string(), string()
assert proof == digest(challenge)
send(57, digest(proof))
link.flush()

assert (number(), number(), number()) == (0, 0, 1)
conf = {string().decode(): string().decode() for _ in range(number() // 2)}
if number() == 3:
    split, reducers, piped, _, types = string(), number(), number(), number(), (string(), string())
    send(55, 0, b"words", b"seen")
    exec(conf.get("test.setup", ""))
    while number() == 4:
        key, line = string(), string()
        if "test.map" in conf:
            exec(conf["test.map"])
            continue
        for word in line.split():
            emit(word, b"1")
            send(56, 0, 1)
else:
    partition, piped, groups = number(), number(), []
    while (code := number()) != 8:
        if code == 6:
            groups.append((string(), []))
        else:
            groups[-1][1].append(string())
    for key, values in groups:  # noqa: B007
        send(50, key, eval(conf.get("test.reduce", "b'%d' % sum(map(int, values))")))
exec(conf.get("test.close", ""))
send(54)
link.flush()
if "test.linger" in conf:
    time.sleep(600)
sys.exit(1)  # as `return HadoopPipes::runTask(factory)` does after a success
