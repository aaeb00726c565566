package kernel

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/transport"
)

// ownerTCP names the transport that is TCP, but for the kernel's own user alone. Jupyter signs messages
// and does not encrypt them, so whoever could connect to the output socket would read every cell's rows.
const ownerTCP = "owner-tcp"

var registerOwnerTCP = sync.OnceValue(func() error { return zmq4.RegisterTransport(ownerTCP, ownerTransport{transport.New("tcp")}) })

type ownerTransport struct{ transport.Transport }

func (t ownerTransport) Listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := t.Transport.Listen(ctx, address)
	return ownerListener{listener}, err
}

type ownerListener struct{ net.Listener }

// Accept closes the connections that other users of the machine make.
func (l ownerListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// Only Linux has these tables.
		v4, _ := os.ReadFile("/proc/net/tcp")
		v6, _ := os.ReadFile("/proc/net/tcp6")
		if admits(string(v4)+string(v6), conn.LocalAddr().(*net.TCPAddr), conn.RemoteAddr().(*net.TCPAddr), os.Geteuid()) {
			return conn, nil
		}
		_ = conn.Close() // Nothing was written.
	}
}

// admits reports whether a connection comes from a user or from root, by the system's table of sockets. A peer that
// the table lacks is admitted if it may be on another machine, or if the table does not have our own end either.
func admits(table string, local, peer *net.TCPAddr, user int) bool {
	owners := ownersOf(table, peer.Port, local.Port)
	if len(owners) == 0 {
		return !local.IP.IsLoopback() || len(ownersOf(table, local.Port, peer.Port)) == 0
	}
	return !slices.ContainsFunc(owners, func(owner string) bool { return owner != "0" && owner != strconv.Itoa(user) })
}

// ownersOf returns the user ids of the sockets that lead from one port to another.
func ownersOf(table string, from, to int) (owners []string) {
	const localField, remoteField, userField = 1, 2, 7
	hasPort := func(address string, port int) bool { return strings.HasSuffix(address, fmt.Sprintf(":%04X", port)) }
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); len(fields) > userField && hasPort(fields[localField], from) && hasPort(fields[remoteField], to) {
			owners = append(owners, fields[userField])
		}
	}
	return owners
}
