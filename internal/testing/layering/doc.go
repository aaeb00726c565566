// Package layering has no code. Its test holds the direction of imports between rellab's packages,
// which docs/architecture.md explains.
package layering
