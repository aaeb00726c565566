// Package json reads and writes JSON and JSON Lines.
//
// Each object at the top of a file, or in an array at the top, is a row, and each key that any of
// them has is a column. A lone object that only wraps rows gives those: an array of them, an object
// keyed by id, or columns of one length. Rows may be arrays too.
//
// [Open] reads a file through to find the types, in parallel if it has an object on each line. Arrays become lists and
// objects structs. Numbers get the first of BIGINT, DOUBLE and DECIMAL that keeps every digit, and
// strings that are all ISO dates or times become DATE or TIMESTAMP. A column of values of
// several kinds is TEXT.
package json
