package kernel

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

// object is the content of a message, whose fields depend on its type.
type object map[string]any

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// message is one that has been received.
type message struct {
	header
	// route leads back to the sender. rawHeader is the parent header of each answer.
	route              [][]byte
	rawHeader, content []byte
	arrived            time.Time
}

// wire turns messages into signed frames, and back.
type wire struct {
	key, session string
}

// sign returns the signature of a header, a parent header, metadata and content. An empty key turns signing off.
func (w wire) sign(parts [][]byte) []byte {
	if w.key == "" {
		return []byte{}
	}
	digest := hmac.New(sha256.New, []byte(w.key))
	for _, part := range parts {
		digest.Write(part)
	}
	return hex.AppendEncode(nil, digest.Sum(nil))
}

func (w wire) encode(route [][]byte, parent []byte, kind string, content object) ([][]byte, error) {
	head, headErr := json.Marshal(header{
		ID: rand.Text(), Type: kind, Session: w.session, Username: "rellab",
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), Version: protocolVersion,
	})
	body, bodyErr := json.Marshal(content)
	parts := [][]byte{head, parent, []byte("{}"), body}
	return slices.Concat(route, [][]byte{[]byte(delimiter), w.sign(parts)}, parts), errors.Join(headErr, bodyErr)
}

func (w wire) decode(frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it has too few frames")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if w.key != "" && !hmac.Equal(signature, w.sign(parts)) {
		return nil, errors.New("its signature is wrong")
	}
	m := &message{route: frames[:at], rawHeader: parts[0], content: parts[3], arrived: time.Now()}
	return m, json.Unmarshal(m.rawHeader, &m.header)
}
