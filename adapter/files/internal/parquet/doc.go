// Package parquet reads and writes Parquet files.
//
// Each row group is a part of a scan. A scan decodes only the columns that it asks for, keeps the
// dictionaries of text columns, and skips row groups whose statistics are outside its ranges.
//
// The Thrift structures of the footer and the page headers come from parquet-go. Pages are decoded and
// encoded here, straight from and to vectors.
package parquet
