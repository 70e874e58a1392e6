"""Writing WARC records, sound or odd, and compressing files."""

import bz2
import gzip
import lzma

import zstandard

COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zst": zstandard.compress}


def raw_record(url, block, kind="response", headers="Content-Type: application/http; msgtype=response\r\n"):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{headers}Content-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def record(url, content, kind="text/html", status="200 OK", headers=""):
    return raw_record(url, f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n{headers}\r\n".encode() + content)
