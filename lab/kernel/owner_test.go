package kernel

import (
	"net"
	"testing"
)

func TestOtherUsersCannotConnect(t *testing.T) {
	const ourEnd = "0: 0100007F:1000 0100007F:2000 01 00000000:00000000 00:00000000 00000000  1000        0 11 1\n"
	peerOf := func(user string) string {
		return "1: 0100007F:2000 0100007F:1000 01 00000000:00000000 00:00000000 00000000  " + user + "        0 12 1\n"
	}
	local, peer := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 0x1000}, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 0x2000}
	for table, want := range map[string]bool{
		ourEnd + peerOf("1000"): true, ourEnd + peerOf("0"): true, "": true,
		ourEnd + peerOf("1001"): false, ourEnd + peerOf("1000") + peerOf("1001"): false, ourEnd: false,
	} {
		if admits(table, local, peer, 1000) != want {
			t.Errorf("want %v for\n%s", want, table)
		}
	}
}
