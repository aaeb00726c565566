package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io/fs"
	"os"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/export/sqltext"
)

// version tells whether a database may have changed between two sessions.
type version struct {
	// counter is what the database answered. It is different after each commit.
	counter string
	// connection is the one that was asked, if the counters of two connections do not compare, as in SQLite.
	connection *connection
	// asked is the tick before the question. Nothing had changed since the tick unchangedSince.
	asked, unchangedSince int64
}

// includes reports whether what a session found before v was asked for still holds at v.
func (v version) includes(earlier version) bool {
	return v.counter != "" && v.counter == earlier.counter && v.connection == earlier.connection || earlier.asked >= v.unchangedSince
}

// connection is what is remembered of one of the pool's connections.
type connection struct {
	// file is the database's file as it was when the connection was first used, if the pool is rellab's own.
	file fs.FileInfo
	// latest is guarded by the mutex of versions.
	latest version
}

// versions orders the sessions of a database by a logical clock.
type versions struct {
	clock atomic.Int64
	mutex sync.Mutex
	// connections are found by the driver's own. The key nil stands for all those of a server.
	connections map[any]*connection
}

// unknown returns the version of a database that has no counter.
func (v *versions) unknown() version {
	return version{asked: v.clock.Add(1), unchangedSince: v.clock.Add(1)}
}

// observe returns the version whose counter ask reads through a connection.
func (v *versions) observe(c *connection, ask func(counter *string) error) (version, error) {
	seen := version{connection: c, asked: v.clock.Add(1)}
	if err := ask(&seen.counter); err != nil {
		return version{}, err
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	seen.unchangedSince = c.latest.unchangedSince
	if seen.counter != c.latest.counter {
		seen.unchangedSince = v.clock.Add(1)
	}
	c.latest = seen
	return seen, nil
}

// remember returns what is known of a driver's connection.
func (v *versions) remember(key any, file fs.FileInfo) *connection {
	const mostRemembered = 256 // The pool does not say which it has closed.
	if key != nil && !reflect.ValueOf(key).Comparable() {
		return &connection{file: file}
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.connections[key] == nil {
		if v.connections == nil || len(v.connections) == mostRemembered {
			v.connections = make(map[any]*connection)
		}
		v.connections[key] = &connection{file: file}
	}
	return v.connections[key]
}

// connect takes a connection from the pool. One that was opened before the database's
// file was written is closed instead, since the path may now lead to another file.
func (d *database) connect(ctx context.Context) (*sql.Conn, *connection, error) {
	for {
		file, err := os.Stat(d.file)
		if err != nil && d.file != "" {
			return nil, nil, err
		}
		taken, err := d.pool.Conn(ctx)
		if err != nil {
			return nil, nil, err
		}
		var known *connection
		err = taken.Raw(func(key any) error {
			if d.Dialect != sqltext.SQLite {
				key = nil
			}
			known = d.versions.remember(key, file)
			if file != nil && (!os.SameFile(file, known.file) || !file.ModTime().Equal(known.file.ModTime())) {
				return driver.ErrBadConn
			}
			return nil
		})
		if err == nil {
			return taken, known, nil
		}
	}
}
