"""What is on HDFS, as a client that is not ours sees it."""

from urllib.parse import urlsplit

from hdfs_native import Client, WriteOptions

import mrcore as mr


def client_and_path(url):
    namenode = f"hdfs://{urlsplit(url).netloc}"
    return Client(namenode), url.removeprefix(namenode)


def put(url, content, **options):
    client, path = client_and_path(url)
    with client.create(path, WriteOptions(overwrite=True, **options)) as file:
        file.write(content)
    return url


def names(url):
    client, path = client_and_path(url)
    return sorted(status.path.removeprefix(f"{path}/") for status in client.list_status(path))


def files(url):
    client, path = client_and_path(url)
    found = client.list_status(path, recursive=True)
    return sorted(status.path.removeprefix(f"{path}/") for status in found if not status.isdir)


def records(first, stop):
    return [{"n": n, "k": n % 3} for n in range(first, stop)]


def dataset(first, stop):
    return mr.from_records(records(first, stop), splits=2)


def numbers_in(url):
    return sorted(record["n"] for record in mr.read(url))
