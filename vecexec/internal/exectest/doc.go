// Package exectest lets a test run one operator without the executor, on tables of integers.
package exectest
