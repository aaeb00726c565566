// Package files opens a path as tables, and saves rows to a path, in the format that its name tells.
//
// A file is a table, named by the file's name up to its first dot. A folder has a table for each
// data file in it, and one for each subfolder of data files; a pattern such as logs/*.csv is one
// table too. The files of one table must have the same columns, in any order. Names that begin with a
// dot or an underscore are passed over in a folder. Folders named like year=2024 add a column.
//
// No file is read before its table is first used, so a bad file spoils only its own table. A file
// that has changed is read anew.
package files
