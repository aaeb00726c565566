//go:build !js

package datafile

import (
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// decoderOf returns the decoder of an encoding, by any of its names in the WHATWG Encoding Standard.
func decoderOf(encoding string) (transform.Transformer, bool) {
	named, err := htmlindex.Get(encoding)
	if err != nil {
		return nil, false
	}
	return named.NewDecoder(), true
}
