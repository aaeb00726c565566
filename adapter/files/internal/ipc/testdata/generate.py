"""Writes the columns of TestRareTypes with pyarrow, as a file and as a stream."""

from decimal import Decimal

import pyarrow as pa

table = pa.table({
    "either": pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])]),
    "half": pa.array([2.0**-24, -(2.0**-15)], pa.float32()).cast(pa.float16()),
    "short": pa.array([Decimal("-1.25"), None], pa.decimal32(5, 2)),
    "shorts": pa.array([[{"d": Decimal("12345678901.5")}], []], pa.list_(pa.struct([("d", pa.decimal64(12, 1))]))),
    "long": pa.array([Decimal("-" + "9" * 40), Decimal(1)], pa.decimal256(40, 0)),
    "hundreds": pa.array([Decimal("1.2e3"), None], pa.decimal128(3, -2)),
})
for path, new in {"rare.arrow": pa.ipc.new_file, "rare.arrows": pa.ipc.new_stream}.items():
    with new(path, table.schema) as writer:
        writer.write_table(table)
