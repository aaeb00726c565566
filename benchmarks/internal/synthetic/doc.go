// Package synthetic generates seeded data. [Fill] makes rows for any schema, such that the joins of a given workload
// are not empty, and [Zipf] gives keys their skew.
package synthetic
