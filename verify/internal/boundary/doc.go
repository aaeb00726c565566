// Package boundary finds the value at which a test of one column turns from false to true, by bisection.
// Proofs use it to solve a comparison for its column, and the search to try the values on both sides.
package boundary
