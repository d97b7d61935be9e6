"""HDFS, which is distant as an object store is, and renames and locks as a disk does."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from mrcore.stores.distant import DistantStore, stat_of
from mrcore.stores.hadoop_settings import over_site_settings
from mrcore.stores.store import Access, Block, Stat, is_hidden
from mrcore.stores.webhdfs import block_locations


class HdfsStore(DistantStore):
    """`fs` is our `Hdfs`. A closed file is already on several hosts, so nothing is synced."""

    renames = True

    def server(self) -> str:
        if namenode := self.fs.namenode:
            return f"hdfs://{namenode}"
        return over_site_settings(self.fs.settings).get("fs.defaultFS", "hdfs://").rstrip("/")

    def walk(
        self, path: str, skip: tuple[str, ...], skipped: set[str], below: str = ""
    ) -> dict[str, Stat]:
        files = {}
        for info in self.ask(self.fs.ls, posixpath.join(path, below)):
            name = posixpath.basename(info["name"])
            if info["type"] == "file":
                files[below + name] = stat_of(info)
            elif is_hidden(name, skip):
                skipped.add(f"{below}{name}/")
            else:
                files |= self.walk(path, skip, skipped, f"{below}{name}/")
        return files

    def access(self, path: str) -> Access:
        info = self.ask(self.fs.info, path)
        return Access(info["owner"], bool(info["mode"] & 0o022), bool(info["mode"] & 0o011))

    def block_size(self, path: str) -> int:
        return int(self.ask(self.fs.info, path)["block_size"])

    def blocks(self, path: str) -> list[Block]:
        return [
            Block(block["offset"], block["offset"] + block["length"], tuple(block["hosts"]))
            for block in block_locations(self.fs.namenode, self.fs.settings, path)
        ]

    def make_folder(self, path: str, private: bool = False) -> None:
        self.ask(self.fs.makedirs, path, private=private)

    def copy_access(self, model: str, path: str) -> None:
        self.fs.copy_access(model, path)

    def close_abandoned(self, path: str) -> None:
        self.fs.close_abandoned(path)

    def _rename_if_free(self, source: str, target: str) -> bool:
        try:
            self.fs.mv(source, target, overwrite=False)
        except FileExistsError:
            return False
        return True

    def _try_to_lock(self, path: str) -> Callable[[], None] | None:
        free: Callable[[], None] | None = self.fs.try_to_lock(path)
        return free
