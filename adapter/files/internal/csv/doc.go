// Package csv reads and writes delimited text.
//
// [Open] reads a file once, in parallel, and gives each column the first of BOOLEAN, BIGINT, DOUBLE,
// DECIMAL, DATE, TIME and TIMESTAMP that keeps every one of its values, or else TEXT. So a code with
// leading zeros stays text, and a 20-digit id is a DECIMAL. A scan converts only the columns that
// it asks for.
//
// Files are taken as people save them. The delimiter (comma, semicolon, tab, bar or spaces), decimal commas,
// marks between thousands, the spelling of dates, a byte order mark, a title or comments above the
// header and notes below the rows are found out. Empty rows are skipped, unless the rows fill a table.
// Spaces around a cell that is not quoted are dropped.
// A header may give types, as in EMPNO:int. An empty cell is NULL and "" is the empty text; NA,
// N/A, NULL and marks such as .. are NULL only among values that are not text.
//
// Nothing is guessed where the file leaves it open. A column whose dates could have the day or the
// month first is an error when it is read, and the message says what settles it. So is a row with too
// few or too many cells, a second row that looks like a header, and a last row of totals. [Options] overrides each finding.
package csv
