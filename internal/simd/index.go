package simd

import "bytes"

// Index returns where needle, of at least two bytes, first stands in haystack, or -1.
func Index(haystack []byte, needle string) int {
	for from := 0; ; from++ {
		skipped, found := skipToPair(haystack[from:], needle)
		from += skipped
		if !found {
			if at := bytes.Index(haystack[from:], []byte(needle)); at >= 0 {
				return from + at
			}
			return -1
		}
		if string(haystack[from:from+len(needle)]) == needle {
			return from
		}
	}
}
