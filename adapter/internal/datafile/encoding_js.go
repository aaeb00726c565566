package datafile

import (
	"syscall/js"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// decoderOf returns the browser's own decoder of an encoding. It follows the same standard as Go's, whose tables would be a tenth of the lab's engine.
func decoderOf(encoding string) (_ transform.Transformer, isKnown bool) {
	defer func() { isKnown = recover() == nil }() // JavaScript throws for a name that it does not know.
	return browserDecoder{js.Global().Get("TextDecoder").New(encoding)}, true
}

type browserDecoder struct{ js.Value }

func (d browserDecoder) Reset() { d.Call("decode") }

func (d browserDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	// No byte gives more than one character, and the decoder may hold the first bytes of one from before.
	room := len(dst)/utf8.UTFMax - utf8.UTFMax
	if room <= 0 {
		return 0, 0, transform.ErrShortDst
	}
	if read = min(len(src), room); read < len(src) {
		err = transform.ErrShortDst
	}
	bytes := js.Global().Get("Uint8Array").New(read)
	js.CopyBytesToJS(bytes, src[:read])
	text := d.Call("decode", bytes, map[string]any{"stream": !atEOF || err != nil})
	return copy(dst, text.String()), read, err
}
