package position

// StopIf ends a parse as a fault in the text does, by a panic with an *Error, if a channel is closed.
// The parser's entry point returns its context's error in place of that.
func StopIf(done <-chan struct{}) {
	select {
	case <-done:
		panic(&Error{Message: "interrupted"})
	default:
	}
}
