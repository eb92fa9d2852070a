package home

import (
	"errors"
	"iter"
	"net"
	"time"
)

const acceptPause = 10 * time.Millisecond

// Connections yields what listener accepts until it is closed. It sits out any other
// failure, which is a want of descriptors or memory and passes.
func Connections(listener net.Listener) iter.Seq[net.Conn] {
	return func(yield func(net.Conn) bool) {
		for {
			switch conn, err := listener.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(acceptPause)
			case !yield(conn):
				return
			}
		}
	}
}
