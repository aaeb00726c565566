"""Has rellab copy each Parquet file below a folder to Arrow, and compares that with what pyarrow reads, or else DuckDB."""

import math
import pathlib
import subprocess
import sys
import uuid
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

rellab, work, folder = sys.argv[1:]
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
# Both peers overflow on this file. These are the microseconds that its description gives.
SPARK_MICROS = [1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, None, 9089380393200000000]
DESCRIBED = {"int96_from_spark.parquet": pa.table({"a": pa.array(SPARK_MICROS, pa.timestamp("us"))})}


def plain(scalar):
    """What is compared: a time is its nanoseconds, a UUID its text, and a struct or a map the list of its parts."""
    kind = scalar.type
    if not scalar.is_valid:
        return None
    if pa.types.is_struct(kind):
        return [plain(scalar[i]) for i in range(kind.num_fields)]
    if pa.types.is_nested(kind):
        return [plain(item) for item in scalar.values]
    if hasattr(kind, "unit"):
        return scalar.value * NANOSECONDS[kind.unit]
    value = scalar.as_py()
    if pa.types.is_floating(kind):
        return "NaN" if math.isnan(value) else float(value).hex()
    return str(value) if isinstance(value, uuid.UUID) or isinstance(value, Decimal) and kind.precision > 38 else value


def columns(table):
    return [(name, [plain(scalar) for scalar in column]) for name, column in zip(table.column_names, table.columns)]


def agrees(read, got):
    try:
        return columns(read()) == got
    except (pa.ArrowException, duckdb.Error, OSError):
        return False


paths = sorted(pathlib.Path(folder).rglob("*.parquet"))
failed = 0
for path in paths:
    copy = f"{work}/copy.arrow"
    done = subprocess.run([rellab, "query", f"COPY (SELECT * FROM '{path}') TO '{copy}'"], capture_output=True, text=True)
    fault = done.stderr.strip()
    if done.returncode == 0:
        got = columns(pa.ipc.open_file(copy).read_all())
        peers = [lambda: pq.ParquetFile(path).read(), lambda: pa.table(duckdb.read_parquet(str(path)))]
        if not any(agrees(read, got) for read in ([lambda: DESCRIBED[path.name]] if path.name in DESCRIBED else peers)):
            fault = "neither pyarrow nor DuckDB reads the same"
    if fault:
        failed += 1
        print(f"{path.name}: {fault[:400]}")
print(f"{len(paths) - failed} passed, {failed} failed")
sys.exit(failed > 0 or not paths)
