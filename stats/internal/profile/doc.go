// Package profile describes a column of an intermediate result: its distinct count, null fraction and range. An
// estimator starts from [OfScan] and carries the profile up through the plan.
package profile
