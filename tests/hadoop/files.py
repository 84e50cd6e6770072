"""Writers of Hadoop's file formats."""

import hashlib
import zlib
from pathlib import Path

from yarnsubmit.clients.hadoop.tfile import MAGIC

# A NodeManager of Hadoop 3.4.2 wrote this for a container that ran `sleep 600`.
REAL_INDEXED_FILE = Path(__file__).with_name("real.ifile")


def properties(values):
    return "".join(f"<property><name>{key}</name><value>{value}</value></property>" for key, value in values.items())


def write_conf(folder, values, name="core-site.xml"):
    (folder / name).write_text(f"<configuration>{properties(values)}</configuration>")
    return {"HADOOP_CONF_DIR": str(folder)}


def _writable(field):
    return (bytes([len(field)]) if len(field) < 128 else bytes([0x8F, len(field)])) + field


def token(kind, service="", owner="alice@TEST", password=b"p" * 20):
    return b"".join(map(_writable, (b"\0" + _writable(owner.encode()), password, kind.encode(), service.encode())))


def token_file(*tokens):
    return b"HDTS\0" + bytes([len(tokens)]) + b"".join(_writable(b"alias") + one for one in tokens) + b"\0"


def _number(value):
    if -32 <= value < 128:
        return value.to_bytes(1, "big", signed=True)
    for size, limit, bias in ((1, 20, 52), (2, 16, 88), (3, 8, 112)):
        if -limit <= value >> 8 * size < limit:
            return (value - (bias << 8 * size)).to_bytes(size + 1, "big", signed=True)
    raise ValueError(value)


def _sized(content):
    return _number(len(content)) + content


def _java_string(text):
    return len(text).to_bytes(2, "big") + text.encode()


def tfile(containers, compression="none", chunk_size=2**20):
    """`containers` maps ids to the content of their files by name. Each record is a block of its own."""
    values = {"VERSION": b"\0\0\0\1"} | {
        container: b"".join(_java_string(name) + _java_string(str(len(log))) + log for name, log in files.items())
        for container, files in containers.items()
    }
    content = MAGIC
    for key, value in values.items():
        *chunks, last = [value[start : start + chunk_size] for start in range(0, len(value) or 1, chunk_size)]
        record = _sized(_java_string(key)) + b"".join(_number(-len(chunk)) + chunk for chunk in chunks) + _sized(last)
        content += zlib.compress(record) if compression == "gz" else record
    index = _number(1) + _sized(b"data:BCFile.index") + _sized(compression.encode()) + _number(len(content)) + b"\0\0"
    return content + index + len(content).to_bytes(8, "big") + b"\0\1\0\0" + MAGIC


def _java_object(name, fields, items=()):
    """An object whose class is described in full. A field is a number, or else any serialized value."""
    described = b"".join(
        b"J" + _java_string(key)
        if isinstance(value, int)
        else b"L" + _java_string(key) + _java_text("Ljava/lang/Object;")
        for key, value in fields.items()
    )
    values = (value.to_bytes(8, "big", signed=True) if isinstance(value, int) else value for value in fields.values())
    head = b"sr" + _java_string(name) + bytes(8) + b"\3" + len(fields).to_bytes(2, "big") + described + b"xp"
    return head + b"".join((*values, *items)) + b"x"


def _java_text(text):
    return b"t" + _java_string(text)


def indexed_file(logs, compression="none", app_id="application_1_0001"):
    """`logs` lists a container's id, a file's name and its content for each upload."""
    content = signature = hashlib.sha256(app_id.encode()).digest()
    entries = []
    for container, name, log in logs:
        stored = zlib.compress(log) if compression == "gz" else log
        numbers = {"fileCompressedSize": len(stored), "fileSize": len(log), "startIndex": len(content)}
        entries.append(
            _java_object("Log", numbers | {"containerId": _java_text(container), "fileName": _java_text(name)})
        )
        content += stored
    fields = {"compressName": _java_text(compression), "logMetas": _java_object("List", {}, entries)}
    return content + with_index(b"\xac\xed\0\5" + _java_object("Logs", fields), signature)


def with_index(index, signature=bytes(32)):
    return index + len(index).to_bytes(4, "big") + signature


def framed(log, size=None):
    """As a NodeManager answers `?size=`."""
    head = f"Container: c on node1.test:8041\nLogAggregationType: LOCAL\n{'=' * 40}\nLogType:stdout.txt\n"
    head += f"LogLastModifiedTime:Fri Dec 25 05:56:39 +0000 2026\nLogLength:{len(log)}\nLogContents:\n"
    foot = f"End of LogType:stdout.txt.This log file belongs to a running container (c).\n{'*' * 60}\n\n"
    return head.encode() + (log[int(size) :] if size else log) + foot.encode()
