"""Has pyarrow write files in many ways, rellab copy each, and pyarrow compare the copy with the original."""

import datetime as dt
import os
import subprocess
import sys
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

rellab, folder = sys.argv[1:]
os.chdir(folder)
moments = [dt.datetime(2024, 2, 29, 23, 59, 59, 123000), dt.datetime(1901, 1, 1)]
flat = {
    "boolean": (pa.bool_(), [True, False]),
    "int8": (pa.int8(), [-128, 127]),
    "int16": (pa.int16(), [-32768, 7]),
    "int32": (pa.int32(), [-(2**31), 2**31 - 1]),
    "int64": (pa.int64(), [-(2**63), 2**63 - 1]),
    "uint8": (pa.uint8(), [0, 255]),
    "uint16": (pa.uint16(), [0, 65535]),
    "uint32": (pa.uint32(), [0, 2**32 - 1]),
    "uint64": (pa.uint64(), [0, 2**64 - 1]),
    "float32": (pa.float32(), [1.5, float("inf")]),
    "float64": (pa.float64(), [0.1, -1e300]),
    "decimal9": (pa.decimal128(9, 2), [Decimal("-9999999.99"), Decimal("0.01")]),
    "decimal18": (pa.decimal128(18, 3), [Decimal("-999999999999999.999"), Decimal("1.000")]),
    "decimal38": (pa.decimal128(38, 1), [Decimal("-" + "9" * 37 + ".9"), Decimal("0.5")]),
    "text": (pa.string(), ["", "Zoé 東京"]),
    "large": (pa.large_string(), ["prefix one", "prefix two"]),
    "bytes": (pa.binary(), [b"\xff\x00", b""]),
    "fixed": (pa.binary(2), [b"\xff\x00", b"ab"]),
    "date": (pa.date32(), [dt.date(1, 1, 1), dt.date(9999, 12, 31)]),
    "time_ms": (pa.time32("ms"), [dt.time(23, 59, 59, 999000), dt.time()]),
    "time_ns": (pa.time64("ns"), [dt.time(1, 2, 3, 4), dt.time()]),
    "millis": (pa.timestamp("ms"), moments),
    "nanos": (pa.timestamp("ns"), moments),
    "zoned": (pa.timestamp("us", "+05:30"), moments),
    "duration_s": (pa.duration("s"), [dt.timedelta(days=-2), dt.timedelta(seconds=90)]),
    "nothing": (pa.null(), [None, None]),
}
ROWS = 3000


def column(kind, values):
    return pa.array([(values + [None])[(row + row // 7) % (len(values) + 1)] for row in range(ROWS)], kind)


def table_of(names):
    """Each type stands alone, in a list, and in a struct in a list."""
    columns = {}
    for name in names:
        kind, (a, b) = flat[name]
        columns[name] = column(kind, [a, b])
        columns[name + "_list"] = column(pa.list_(kind), [[a, None, b], []])
        columns[name + "_deep"] = column(pa.list_(pa.struct([("x", kind)])), [[{"x": a}, None, {"x": None}], [{"x": b}]])
    return pa.table(columns)


def plain(value):
    """What is compared: an instant is its time in UTC, a UUID its bytes, and a map a list of pairs."""
    if isinstance(value, pa.MonthDayNano) and not value.months and not value.days:
        return dt.timedelta(microseconds=value.nanoseconds // 1000)
    if isinstance(value, dict):
        return [plain(item) for item in value.values()]
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, dt.datetime) and value.tzinfo:
        return value.astimezone(dt.timezone.utc).replace(tzinfo=None)
    if isinstance(value, str) and len(value) == 36:
        value = uuid.UUID(value)
    return value.bytes if isinstance(value, uuid.UUID) else value


results = []


def check(name, path, want, copy="copy.parquet", options="", read=pq.read_table):
    done = subprocess.run([rellab, "query", f"COPY (SELECT * FROM '{path}') TO '{copy}' {options}"], capture_output=True, text=True)
    fault = done.stderr.strip()
    if done.returncode == 0:
        got = read(copy)
        wrong = [c for c in want.column_names if len(got) != len(want) or plain(got[c][-40:].to_pylist()) != plain(want[c][-40:].to_pylist())]
        fault = f"wrong values in {wrong}" if wrong else ""
    results.append(not fault)
    if fault:
        print(f"{name}: {fault[:400]}")


def arrow(table, codec=None):
    with pa.ipc.new_file("in.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        file.write_table(table, 1000)


def parquet(name, table, **options):
    pq.write_table(table, "in.parquet", **({"row_group_size": 2000, "data_page_size": 500, "write_batch_size": 300} | options))
    check(name, "in.parquet", table)


everything = table_of(flat)
for version in ["1.0", "2.0"]:
    for codec in ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]:
        for dictionary in [True, False]:
            parquet(f"{codec}, pages {version}, dictionary {dictionary}", everything, compression=codec, data_page_version=version, use_dictionary=dictionary)
    for encoding, names in {
        "RLE": ["boolean"],
        "DELTA_BINARY_PACKED": ["int8", "int32", "int64", "uint32", "uint64", "date", "nanos"],
        "DELTA_LENGTH_BYTE_ARRAY": ["text", "bytes"],
        "DELTA_BYTE_ARRAY": ["text", "large", "fixed", "decimal38"],
        "BYTE_STREAM_SPLIT": ["float32", "float64", "int32", "int64", "fixed", "decimal18"],
    }.items():
        parquet(f"{encoding}, pages {version}", table_of(names), column_encoding=encoding, use_dictionary=False, data_page_version=version)
parquet("INT96", table_of(["millis", "nanos", "zoned"]), use_deprecated_int96_timestamps=True)
parquet("decimals as integers", table_of(["decimal9", "decimal18"]), store_decimal_as_integer=True)
parquet("old list names", everything, use_compliant_nested_type=False, write_page_checksum=True, write_page_index=True)
parquet("no rows", everything.slice(0, 0))
pq.ParquetWriter("in.parquet", everything.schema).close()
check("no row groups", "in.parquet", everything.slice(0, 0))

ids = column(pa.binary(16), [uuid.UUID(int=2**127 + 5).bytes]).cast(pa.uuid())
required = pa.struct([pa.field("a", pa.int32(), False), pa.field("b", pa.list_(pa.field("element", pa.string(), False)), False)])
rare = {
    "float16": column(pa.float32(), [1.5, -0.25, 2.0**-24, -(2.0**-15)]).cast(pa.float16()),
    "uuid": ids,
    "uuid_in_struct": pa.StructArray.from_arrays([ids], ["id"]),
    "map": column(pa.map_(pa.string(), pa.list_(pa.int64())), [[("a", [1, None]), ("b", None)], []]),
    "lists": column(pa.list_(pa.list_(pa.int32())), [[[1], [], None, [2, 3]], [], [[]]]),
    "required": column(required, [{"a": 1, "b": ["x", "y"]}, {"a": 2, "b": []}]),
    "fixed_list": pa.array([[1.0, 2.0]] * ROWS, pa.list_(pa.float32(), 2)),
    "large_list": column(pa.large_list(pa.int64()), [[1], []]),
    "category": column(pa.string(), ["a", "b"]).dictionary_encode(),
    "decimal256": column(pa.decimal256(20, 2), [Decimal("-1.25")]),
    "decimal32": column(pa.decimal32(5, 2), [Decimal("-1.25")]),
    "decimal64": column(pa.list_(pa.decimal64(12, 2)), [[Decimal("-1.25")]]),
    "view": column(pa.string(), ["short", "longer than twelve bytes"]).cast(pa.string_view()),
}
for name, values in rare.items():
    one = pa.table({name: values})
    want = pa.table({name: values.cast(pa.float32())}) if name == "float16" else one
    if name != "view":
        pq.write_table(one, "in.parquet")
        check(f"{name} in Parquet", "in.parquet", want)
    arrow(one)
    check(f"{name} in Arrow", "in.arrow", want)

pq.write_table(everything, "in.parquet")
for codec in ["uncompressed", "gzip", "zstd", "brotli"]:
    check(f"writing {codec}", "in.parquet", everything, options=f"(compression {codec})")
for codec in [None, "lz4", "zstd"]:
    arrow(everything, codec)
    check(f"Arrow, {codec}", "in.arrow", everything, "copy.arrow", read=lambda path: pa.ipc.open_file(path).read_all())
with pa.ipc.new_stream("in.arrows", everything.schema) as stream:
    stream.write_table(everything, 1000)
check("Arrow stream", "in.arrows", everything, "copy.arrows", read=lambda path: pa.ipc.open_stream(path).read_all())

ticks = column(pa.int64(), [1, 2, 86_399_999_999_999])
fine = pa.table({str(kind): ticks.cast(kind) for kind in [pa.timestamp("ns"), pa.timestamp("ns", "UTC"), pa.time64("ns"), pa.duration("ns")]})
arrow(fine)
pq.write_table(fine, "in.parquet")
pq.write_table(fine, "int96.parquet", use_deprecated_int96_timestamps=True)
for path in ["in.arrow", "in.parquet", "int96.parquet"]:
    counts = pa.schema([(name, pa.int64()) for name in fine.column_names])
    check(f"nanoseconds from {path}", path, fine.cast(counts), read=lambda path: pq.read_table(path).cast(counts))

sales = pa.table({"n": [1, 2, 3], "city": ["a/b c", "Köln=5%", None], "year": [2023, 2024, 2024]})
ds.write_dataset(sales, "theirs", format="parquet", partitioning=["year", "city"], partitioning_flavor="hive")
check("partitions", "theirs", sales, "ours", "(format parquet, partition_by (year, city))", lambda path: ds.dataset(path, partitioning="hive").to_table().sort_by("n"))

print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
sys.exit(not all(results))
