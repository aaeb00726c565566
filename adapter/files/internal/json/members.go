package json

// members reads the keys of the objects at one place of the rows. Most are spelled just like
// the object before, so one comparison with that stands for the parsing of a key and the search for it.
type members struct {
	// leads has one for each member of the last object.
	leads []lead
	// find returns the position of a key among the fields, or -1.
	find func(key string) int
}

// A lead is the text from an object's bracket, or from the end of a value, to the next value.
type lead struct {
	text            []byte
	lines, position int
}

// next reads up to the value that follows count others in an object, and returns the position of its key.
// If there is none, it passes the end of the object.
func (m *members) next(p *parser, count int) (position int, more bool, err error) {
	if count < len(m.leads) {
		l, rest := &m.leads[count], p.buffer[p.at:]
		if n := len(l.text); n > 0 && n <= len(rest) && string(rest[:n]) == string(l.text) {
			p.at, p.line = p.at+n, p.line+l.lines
			return l.position, true, nil
		}
	}
	start, passed, line := p.at, p.passed, p.line
	more, err = p.nextItem(count, '}')
	if !more {
		return 0, false, err
	}
	key, err := p.key()
	if err == nil {
		_, err = p.inside()
	}
	if err != nil {
		return 0, false, err
	}
	position = m.find(key)
	if count == len(m.leads) && count < maxKeys {
		m.leads = append(m.leads, lead{})
	}
	if count < len(m.leads) && p.passed == passed { // The buffer still has the lead.
		m.leads[count] = lead{append(m.leads[count].text[:0], p.buffer[start:p.at]...), p.line - line, position}
	}
	return position, true, nil
}
