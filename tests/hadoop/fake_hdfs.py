"""A NameNode and a DataNode that keep files in memory. `fault` may replace the answer to any request."""

import itertools
import posixpath
from urllib.parse import quote, urlencode

from tests.hadoop.servers import Answer, java_error, redirect

ABSENT = java_error(404, "FileNotFoundException", "File does not exist")


class FakeHdfs:
    def __init__(self, serve):
        self.files = {}
        self.folders = {"/d"}
        self.fault = lambda seen, carry_out: carry_out()
        self._ids = {}
        self._next_id = itertools.count(1)
        self.name_node = serve(lambda seen: self.fault(seen, lambda: self._as_name_node(seen)))
        self.data_node = serve(lambda seen: self.fault(seen, lambda: self._as_data_node(seen)))

    def put(self, path, content):
        self.files[path], self._ids[path] = content, next(self._next_id)
        while (path := posixpath.dirname(path)) != "/":
            self.folders.add(path)

    def _status(self, path):
        length = len(self.files.get(path, b""))
        return {"pathSuffix": posixpath.basename(path), "length": length, "fileId": self._ids.get(path)}

    def _as_name_node(self, seen):
        path, operation = seen.path.removeprefix("/webhdfs/v1"), seen.query["op"]
        if operation == "GETHOMEDIRECTORY":
            return Answer(200, {"Path": "/user/alice"})
        if operation == "DELETE":
            return Answer(200, {"boolean": self.files.pop(path, None) is not None})
        if operation != "CREATE" and path not in self.files and path not in self.folders:
            return ABSENT
        if operation in ("CREATE", "OPEN"):
            query = {key: value for key, value in seen.query.items() if key != "user.name"}
            return redirect(f"{self.data_node.url}{quote(seen.path)}?{urlencode(query)}")
        if operation == "GETFILESTATUS":
            return Answer(200, {"FileStatus": self._status(path)})
        if operation == "LISTSTATUS":
            children = [child for child in [*self.files, *self.folders] if posixpath.dirname(child) == path]
            return Answer(200, {"FileStatuses": {"FileStatus": [self._status(child) for child in children]}})
        destination = seen.query["destination"]
        if destination in self.files:
            return java_error(403, "FileAlreadyExistsException", f"rename destination {destination} already exists")
        self.files[destination], self._ids[destination] = self.files.pop(path), self._ids.pop(path)
        return Answer(200)

    def _as_data_node(self, seen):
        path = seen.path.removeprefix("/webhdfs/v1")
        if seen.method == "GET":
            content = self.files[path][int(seen.query["offset"]) :][: int(seen.query.get("length", 2**40))]
            return Answer(200, content)
        if posixpath.dirname(path) not in self.folders:
            return ABSENT
        self.put(path, seen.body)
        return Answer(201)
