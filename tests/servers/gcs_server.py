"""A stand-in for Google Cloud Storage's JSON API, which serves a folder as one bucket."""

import gzip
from pathlib import Path
from typing import Any

from ci_server import CiServer, Reply, json_reply

BUCKET = "results"


class GcsServer(CiServer):
    """A gzipped *.log or *.txt is served as Prow uploads it: with Content-Encoding, or inflated if need be."""

    def __init__(self, root: Path, page_size: int = 1000) -> None:
        super().__init__()
        self.root, self.page_size = root, page_size

    def answer(self, parts: list[str], query: dict[str, str], encodings: str) -> Reply | None:
        if parts[:5] != ["storage", "v1", "b", BUCKET, "o"]:
            return None
        if len(parts) == 5:
            return json_reply(self.page(query))
        path = self.root / parts[5]
        if len(parts) > 6 or query.get("alt") != "media" or not path.is_file():
            return None
        data = path.read_bytes()
        if path.suffix in (".log", ".txt") and data.startswith(b"\x1f\x8b"):
            return Reply(data, headers={"Content-Encoding": "gzip"}) if "gzip" in encodings \
                else Reply(gzip.decompress(data))
        return Reply(data)

    def names(self, prefix: str, delimited: bool) -> list[str]:
        folder = self.root / prefix.rpartition("/")[0]
        paths = folder.glob("*") if delimited else (path for path in folder.rglob("*") if path.is_file())
        names = (f"{path.relative_to(self.root)}{'/' if path.is_dir() else ''}" for path in paths)
        return sorted(name for name in names if name.startswith(prefix))

    def page(self, query: dict[str, str]) -> dict[str, Any]:
        """Members that would be empty are left out, and sizes are strings, as in the real one."""
        names = [name for name in self.names(query.get("prefix", ""), query.get("delimiter") == "/")
                 if name >= query.get("startOffset", "") and name > query.get("pageToken", "")]
        shown = names[:self.page_size]
        files = {name: (self.root / name).stat() for name in shown if not name.endswith("/")}
        page = {"kind": "storage#objects", "prefixes": [name for name in shown if name not in files],
                "items": [{"name": name, "size": str(stat.st_size), "generation": str(stat.st_mtime_ns // 1000)}
                          for name, stat in files.items()],
                "nextPageToken": shown[-1] if len(names) > len(shown) else None}
        return {key: value for key, value in page.items() if value}
