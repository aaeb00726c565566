"""Writes the same rows in several encodings with pyarrow. TestEncodings has the same formulas."""

from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq


def column(value, kind):
    return pa.array([None if i % 7 == 3 else value(i) for i in range(300)], kind)


table = pa.table({
    "flag": column(lambda i: i % 3 == 0, pa.bool_()),
    "small": column(lambda i: i * i - 500, pa.int32()),
    "big": column(lambda i: i * 0x9E3779B97F4A7C15 % 2**64, pa.uint64()),
    "ratio": column(lambda i: i + 0.5, pa.float64()),
    "price": column(lambda i: Decimal(f"-{i}.25"), pa.decimal128(30, 2)),
    "fee": column(lambda i: Decimal(f"{i - 150}.75"), pa.decimal128(15, 2)),
    "word": column(lambda i: f"word{i // 2}", pa.string()),
    "moment": column(lambda i: i % 60 * 1000, pa.timestamp("ms", "UTC")),
})
deltas = {"small": "DELTA_BINARY_PACKED", "big": "DELTA_BINARY_PACKED", "price": "DELTA_BYTE_ARRAY", "word": "DELTA_BYTE_ARRAY"}
splits = {name: "BYTE_STREAM_SPLIT" for name in ["small", "big", "ratio", "price"]} | {"word": "DELTA_LENGTH_BYTE_ARRAY"}
for name, options in {
    "dictionary": dict(compression="lz4", dictionary_pagesize_limit=500, data_page_size=100, write_batch_size=50),
    "delta": dict(compression="zstd", use_dictionary=False, column_encoding=deltas, data_page_version="2.0"),
    "split": dict(compression="gzip", use_dictionary=False, column_encoding=splits, use_deprecated_int96_timestamps=True),
}.items():
    pq.write_table(table, f"{name}.parquet", store_schema=False, **options)

# TestQueriesOnFiles has these rows too. Each writer adds what it can for skipping, and pyarrow's dictionaries overflow.
rows = duckdb.sql(open("indexed.sql").read()).to_arrow_table()
filters = {name: {"ndv": 200, "fpp": 0.05} for name in rows.column_names if name != "flag"}
indexed = dict(row_group_size=800, data_page_size=300, write_batch_size=130, write_page_index=True, bloom_filter_options=filters)
pq.write_table(rows, "indexed1.parquet", dictionary_pagesize_limit=600, store_schema=False, **indexed)
pq.write_table(rows, "indexed2.parquet", use_dictionary=False, data_page_version="2.0", compression="zstd", store_decimal_as_integer=True, store_schema=False, **indexed)
duckdb.sql("COPY rows TO 'indexed_duckdb.parquet' (row_group_size 2048, dictionary_size_limit 2048)")
